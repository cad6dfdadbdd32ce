//! Where newcomers appear: the ocean, cut along every zone's edges into boxes that each lie in one zone.

use crate::Settings;
use crate::waters::part_of;
use clawfin_core::Random;
use clawfin_spatial::Rect;

#[derive(Debug)]
pub(crate) struct SpawnRegions(Vec<Region>);

#[derive(Debug)]
struct Region {
    area: Rect,
    zone: Option<usize>,
    /// Its area times its density, and those of all before it.
    running_weight: f64,
}

impl SpawnRegions {
    pub(crate) fn new(Settings { bounds, rules, .. }: &Settings) -> Self {
        let [xs, ys] = [0, 1].map(|axis| {
            let zones =
                rules.zones.iter().flat_map(|zone| [zone.area.min[axis], zone.area.max[axis]]);
            let mut edges: Vec<f32> = zones.chain([0.0, 1.0]).collect();
            edges.sort_by(f32::total_cmp);
            edges.dedup();
            edges
        });
        let (mut regions, mut running_weight) = (Vec::new(), 0.0);
        for (y, x) in ys.windows(2).flat_map(|y| xs.windows(2).map(move |x| (y, x))) {
            let shares = Rect::new([x[0], y[0]], [x[1], y[1]]);
            let zone = rules.zones.iter().rposition(|zone| zone.area.union(&shares) == zone.area);
            let density = zone.map_or(1.0, |zone| rules.zones[zone].density);
            if density > 0.0 {
                running_weight +=
                    shares.size().into_iter().chain([density]).map(f64::from).product::<f64>();
                // Shares can round, and classic newcomers are drawn from the exact walls.
                let area = if rules.zones.is_empty() { *bounds } else { part_of(*bounds, shares) };
                regions.push(Region { area, zone, running_weight });
            }
        }
        Self(regions)
    }

    /// A box and its zone, by their weights. `None` if the density is 0 everywhere.
    pub(crate) fn pick(&self, random: &mut Random) -> Option<(Rect, Option<usize>)> {
        let (last, others) = self.0.split_last()?;
        let weight =
            if others.is_empty() { 0.0 } else { f64::from(random.unit()) * last.running_weight };
        let region = &self.0[others.partition_point(|region| region.running_weight <= weight)];
        Some((region.area, region.zone))
    }
}
