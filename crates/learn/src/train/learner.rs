//! Double Q-learning on candle, for any task with a few actions.

use crate::dqn::best;
use crate::dqn::weights::{Layer, Weights};
use candle_core::{DType, Device, Result, Tensor, Var};
use clawfin::Random;
use clawfin::file::{BadFile, Reader, Writer, require};
use std::ops::Range;

/// Adam's memories, of the gradient and of its square.
const DECAYS: [f64; 2] = [0.9, 0.999];
/// Shrinks every weight, by this times the rate. Rewards are noisy, and without it the network learns them by heart.
const WEIGHT_DECAY: f64 = 0.3;
/// The target network is a copy from at most this many updates ago.
const TARGET_LAG: u64 = 50;

pub(super) struct Transition<const INPUTS: usize> {
    pub(super) state: [f32; INPUTS],
    /// The output of the action that was taken.
    pub(super) action: usize,
    pub(super) reward: f32,
    /// The next state and the outputs of its actions, unless the episode ended.
    pub(super) next: Option<([f32; INPUTS], Range<usize>)>,
}

pub(super) struct Learner {
    /// Each layer's weights, then its biases.
    parameters: Vec<Parameter>,
    discount: f32,
    updates: u64,
}

struct Parameter {
    online: Var,
    target: Tensor,
    moments: [Tensor; 2],
}

impl Learner {
    /// `widths` are those of the input and of each layer. candle's own generator cannot be seeded.
    pub(super) fn new(widths: &[usize], discount: f32, random: &mut Random) -> Result<Self> {
        let mut parameters = Vec::new();
        for (nth, &[inputs, outputs]) in
            widths.windows(2).flat_map(<&[usize; 2]>::try_from).enumerate()
        {
            // The last layer starts small, so that no action starts out a favourite.
            let limit =
                (3.0 / inputs as f32).sqrt() * if nth + 2 == widths.len() { 0.1 } else { 1.0 };
            let weights = (0..inputs * outputs).map(|_| random.between(-limit, limit)).collect();
            let weights = Tensor::from_vec(weights, (inputs, outputs), &Device::Cpu)?;
            for first in [weights, Tensor::zeros(outputs, DType::F32, &Device::Cpu)?] {
                let moments = [first.zeros_like()?, first.zeros_like()?];
                parameters.push(Parameter {
                    online: Var::from_tensor(&first)?,
                    target: first,
                    moments,
                });
            }
        }
        Ok(Self { parameters, discount, updates: 0 })
    }

    /// One step of AdamW on a batch. Returns its mean squared error.
    pub(super) fn update<const INPUTS: usize>(
        &mut self,
        batch: &[Transition<INPUTS>],
        rate: f64,
    ) -> Result<f32> {
        let states = stacked(batch.iter().map(|transition| &transition.state))?;
        let actions = batch.iter().map(|transition| transition.action as u32).collect();
        let actions = Tensor::from_vec(actions, (batch.len(), 1), &Device::Cpu)?;
        let values =
            self.apply(|own| own.online.as_tensor().clone(), &states)?.gather(&actions, 1)?;
        let loss = (values
            - Tensor::from_vec(self.targets(batch)?, (batch.len(), 1), &Device::Cpu)?)?
        .sqr()?
        .mean_all()?;
        let gradients = loss.backward()?;

        self.updates += 1;
        let [first_bias, second_bias] =
            DECAYS.map(|decay| 1.0 - libm::pow(decay, self.updates as f64));
        for Parameter { online, target, moments: [mean, square] } in &mut self.parameters {
            let Some(gradient) = gradients.get(online).map(Tensor::detach) else { continue };
            *mean = ((&*mean * DECAYS[0])? + (&gradient * (1.0 - DECAYS[0]))?)?;
            *square = ((&*square * DECAYS[1])? + (gradient.sqr()? * (1.0 - DECAYS[1]))?)?;
            let step = (&*mean / square.sqrt()?.affine(first_bias / second_bias.sqrt(), 1e-8)?)?;
            let moved = ((online.detach() * (1.0 - rate * WEIGHT_DECAY))? - (step * rate)?)?;
            online.set(&moved)?;
            if self.updates.is_multiple_of(TARGET_LAG) {
                *target = moved;
            }
        }
        loss.to_scalar()
    }

    /// The online network picks the next action, and the target network values it.
    fn targets<const INPUTS: usize>(&self, batch: &[Transition<INPUTS>]) -> Result<Vec<f32>> {
        let mut targets: Vec<_> = batch.iter().map(|transition| transition.reward).collect();
        let going_on = batch
            .iter()
            .enumerate()
            .filter_map(|(nth, transition)| Some((nth, transition.next.as_ref()?)));
        if going_on.clone().next().is_some() {
            let states = stacked(going_on.clone().map(|(_, (state, _))| state))?;
            let picks = self.apply(|own| own.online.detach(), &states)?.to_vec2::<f32>()?;
            let values = self.apply(|own| own.target.clone(), &states)?.to_vec2::<f32>()?;
            for (row, (nth, (_, actions))) in going_on.enumerate() {
                targets[nth] +=
                    self.discount * values[row][actions.start + best(&picks[row][actions.clone()])];
            }
        }
        Ok(targets)
    }

    fn apply(&self, network: impl Fn(&Parameter) -> Tensor, states: &Tensor) -> Result<Tensor> {
        self.parameters.chunks(2).enumerate().try_fold(states.clone(), |values, (nth, layer)| {
            let values = if nth > 0 { values.relu()? } else { values };
            values.matmul(&network(&layer[0]))?.broadcast_add(&network(&layer[1]))
        })
    }

    pub(super) fn weights(&self) -> Result<Weights> {
        let layer = |pair: &[Parameter]| {
            Ok(Layer { weights: floats(&pair[0].online)?, biases: floats(&pair[1].online)? })
        };
        self.parameters.chunks(2).map(layer).collect::<Result<_>>().map(Weights)
    }

    pub(super) fn write(&self, file: &mut Writer) {
        file.put(self.updates);
        for Parameter { online, target, moments: [mean, square] } in &self.parameters {
            for tensor in [online, target, mean, square] {
                file.list(floats(tensor).expect("every tensor is of `f32`"), Writer::put);
            }
        }
    }

    /// Takes the state that a learner of the same widths wrote.
    pub(super) fn read(&mut self, file: &mut Reader<'_>) -> std::result::Result<(), BadFile> {
        self.updates = file.counter()?;
        for parameter in &mut self.parameters {
            let shape = parameter.target.shape().clone();
            let mut next = || {
                let floats: Vec<f32> = file.list(Reader::get)?;
                require(floats.len() == shape.elem_count(), "a tensor has the wrong size")?;
                require(floats.iter().all(|float| float.is_finite()), "a tensor is not finite")?;
                Tensor::from_vec(floats, &shape, &Device::Cpu).map_err(BadFile::damaged)
            };
            let online = Var::from_tensor(&next()?).map_err(BadFile::damaged)?;
            *parameter = Parameter { online, target: next()?, moments: [next()?, next()?] };
        }
        Ok(())
    }
}

fn stacked<'a, const INPUTS: usize>(
    states: impl Iterator<Item = &'a [f32; INPUTS]>,
) -> Result<Tensor> {
    let states: Vec<_> = states.copied().collect();
    let rows = states.len();
    Tensor::from_vec(states.into_flattened(), (rows, INPUTS), &Device::Cpu)
}

fn floats(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a corridor of four cells, action 0 leaves with 0.5 and action 1 walks on. Past the end lies 1.
    #[test]
    fn it_finds_the_optimum_of_a_corridor() {
        let cell =
            |at: usize| std::array::from_fn::<f32, 4, _>(|nth| f32::from(u8::from(nth == at)));
        let mut random = Random::seeded(1);
        let mut learner = Learner::new(&[4, 16, 2], 0.75, &mut random).unwrap();
        let mut transition = || {
            let (at, action) = (random.below(4), random.below(2));
            let next = (action == 1 && at < 3).then(|| (cell(at + 1), 0..2));
            Transition {
                state: cell(at),
                action,
                reward: [0.5, f32::from(u8::from(at == 3))][action],
                next,
            }
        };
        for update in 0..600 {
            let batch: [_; 16] = std::array::from_fn(|_| transition());
            learner.update(&batch, 0.01 * (1.0 - f64::from(update) / 600.0)).unwrap();
        }
        let weights = learner.weights().unwrap();
        let values = [0, 1, 2, 3].map(|at| weights.apply(&cell(at)));
        assert_eq!(values.each_ref().map(|values| best(values)), [0, 1, 1, 1]);
        for (values, walking) in values.iter().zip([0.421_875, 0.5625, 0.75, 1.0]) {
            assert!(
                (values[0] - 0.5).abs() < 0.02 && (values[1] - walking).abs() < 0.02,
                "{values:?}"
            );
        }
    }
}
