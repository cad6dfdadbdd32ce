//! The network: dense layers with ReLU between them, in plain arithmetic of a fixed order.

use super::features::{INPUTS, OUTPUTS};
use crate::Error;
use clawfin::file::{BadFile, MAGIC};
use clawfin::{check, math};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

/// Names the inputs and outputs, in a file's metadata.
const FORMAT: [&str; 2] = ["format", "clawfin-claw-dqn-1"];
const MAX_LAYERS: usize = 8;
const MAX_WIDTH: usize = 4096;
const MAX_WEIGHT: f32 = 1e4;

/// The weights of a [`Dqn`](crate::Dqn). A clone shares them.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub(crate) Arc<[Layer]>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    /// For each input, its weight in each output.
    pub(crate) weights: Vec<f32>,
    pub(crate) biases: Vec<f32>,
}

impl Default for Weights {
    /// Those that ship with this release. A later one may ship better.
    fn default() -> Self {
        static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
            Weights::from_bytes(include_bytes!("../../weights/claw.safetensors"))
                .expect("a test reads them")
        });
        SHIPPED.clone()
    }
}

impl Weights {
    /// Reads a safetensors file from [`to_bytes`](Self::to_bytes), or one laid out as `docs/formats.md` says.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::read(bytes)?)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, BadFile> {
        if bytes.starts_with(MAGIC) {
            return Err(BadFile::new(
                "a checkpoint or a snapshot, not the weights that `--out` writes",
            ));
        }
        let not_one = |error| BadFile::new(format!("not a whole safetensors file: {error}"));
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(not_one)?;
        match header.metadata().as_ref().and_then(|all| all.get(FORMAT[0])) {
            Some(format) if format == FORMAT[1] => {}
            Some(format) if format.starts_with(FORMAT[1].trim_end_matches(char::is_numeric)) => {
                return Err(BadFile::new(format!(
                    "from a newer release: this one cannot read {format:?}"
                )));
            }
            _ => {
                return Err(BadFile::new(format!(
                    "not for the claw: its metadata lacks the {} {:?}",
                    FORMAT[0], FORMAT[1]
                )));
            }
        }
        let file = SafeTensors::deserialize(bytes).map_err(not_one)?;
        let count = file.len().div_ceil(2).clamp(1, MAX_LAYERS);
        if file.len() > 2 * count {
            return Err(BadFile::damaged(format_args!("it has more than {MAX_LAYERS} layers")));
        }
        let mut inputs = INPUTS;
        let layer = |nth| {
            let [weights, biases] = names(nth);
            let width =
                file.tensor(&biases).ok().and_then(|tensor| tensor.shape().first().copied());
            let outputs = if nth + 1 == count { OUTPUTS } else { width.unwrap_or(1) };
            check(&format!("the width of layer {nth}"), outputs, 1..=MAX_WIDTH)
                .map_err(|refusal| BadFile::damaged(Error::from(refusal)))?;
            let biases = floats(&file, &biases, &[outputs])?;
            let weights = floats(&file, &weights, &[outputs, inputs])?;
            inputs = outputs;
            Ok(Layer { weights: transposed(&weights, outputs), biases })
        };
        (0..count).map(layer).collect::<Result<_, _>>().map(Self)
    }

    /// As a safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = |floats: &[f32]| {
            floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>()
        };
        let tensors = self.0.iter().enumerate().flat_map(|(nth, Layer { weights, biases })| {
            let (outputs, inputs) = (biases.len(), weights.len() / biases.len());
            names(nth).into_iter().zip([
                (vec![outputs, inputs], bytes(&transposed(weights, inputs))),
                (vec![outputs], bytes(biases)),
            ])
        });
        let tensors: Vec<_> = tensors.collect();
        let views = tensors.iter().map(|(name, (shape, bytes))| {
            (
                name,
                TensorView::new(Dtype::F32, shape.clone(), bytes)
                    .expect("the shape is that of the bytes"),
            )
        });
        let metadata = HashMap::from([(FORMAT[0].to_owned(), FORMAT[1].to_owned())]);
        safetensors::serialize(views, Some(metadata)).expect("the header is small")
    }

    pub(crate) fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        self.0.iter().enumerate().fold(inputs.to_vec(), |inputs, (nth, layer)| {
            let mut outputs = layer.biases.clone();
            for (input, weights) in
                inputs.into_iter().zip(layer.weights.chunks_exact(outputs.len()))
            {
                let input = if nth > 0 { math::max(input, 0.0) } else { input };
                if input != 0.0 {
                    outputs
                        .iter_mut()
                        .zip(weights)
                        .for_each(|(sum, weight)| *sum += input * weight);
                }
            }
            outputs
        })
    }
}

/// As PyTorch names and lays out a list of `Linear`s.
fn names(layer: usize) -> [String; 2] {
    ["weight", "bias"].map(|part| format!("layers.{layer}.{part}"))
}

fn floats(file: &SafeTensors<'_>, name: &str, shape: &[usize]) -> Result<Vec<f32>, BadFile> {
    let refuse = |cause: String| BadFile::damaged(format_args!("the tensor `{name}` {cause}"));
    let tensor = file.tensor(name).map_err(|_| refuse("is missing".into()))?;
    if (tensor.dtype(), tensor.shape()) != (Dtype::F32, shape) {
        return Err(refuse(format!(
            "is {:?} {:?}, but must be F32 {shape:?}",
            tensor.dtype(),
            tensor.shape()
        )));
    }
    let floats: Vec<_> =
        tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    match floats.iter().find(|float| !(-MAX_WEIGHT..=MAX_WEIGHT).contains(*float)) {
        Some(float) => Err(refuse(format!("has {float:?}, but must be within ±{MAX_WEIGHT}"))),
        None => Ok(floats),
    }
}

fn transposed(matrix: &[f32], rows: usize) -> Vec<f32> {
    let columns = matrix.len() / rows;
    (0..matrix.len()).map(|at| matrix[at % rows * columns + at / rows]).collect()
}
