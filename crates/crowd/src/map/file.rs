//! Maps in a file. A crowd's fields may be of older states of its map, which are stored as the tiles that differ.

use super::tile::Tile;
use super::tile_map::TileMap;
use crate::Error;
use clawfin_store::file::{BadFile, Reader, Writer, require};

pub(crate) enum MapWriter<'a> {
    /// Writes each state once, and from then on only its number.
    States { present: &'a TileMap, hashes: Vec<u64> },
    /// Writes only hashes, for a crowd's hash.
    Hashes,
}

impl<'a> MapWriter<'a> {
    pub(crate) fn start(present: &'a TileMap, file: &mut Writer) -> Self {
        let frame = present.frame;
        file.put(frame.size).put(frame.origin.to_array()).put(frame.tile_size);
        for row in present.rows.iter() {
            file.raw(&row.iter().map(|cell| cell.tile.cost()).collect::<Vec<u8>>());
        }
        Self::States { present, hashes: vec![present.hash()] }
    }

    pub(crate) fn write(&mut self, map: &TileMap, file: &mut Writer) {
        let Self::States { present, hashes } = self else {
            file.put(map.hash());
            return;
        };
        let known = hashes.iter().position(|&hash| hash == map.hash());
        file.put(known.unwrap_or(hashes.len()) as u32);
        if known.is_some() {
            return;
        }
        hashes.push(map.hash());
        let mut changes = Vec::new();
        let rows = (0..).zip(map.rows.iter().zip(present.rows.iter()));
        for (y, (then, now)) in rows.filter(|(_, (then, now))| then != now) {
            let tiles = (0..).zip(then.iter().zip(now.iter()));
            let changed = tiles.filter(|(_, (then, now))| then.tile != now.tile);
            changes.extend(changed.map(|(x, (then, _))| ([x, y], then.tile.cost())));
        }
        file.list(changes, |file, (at, cost): ([u32; 2], u8)| file.put(at).put(cost));
    }
}

/// The states that have been read. The first is the present one.
pub(crate) struct MapReader(Vec<TileMap>);

impl MapReader {
    pub(crate) fn start(file: &mut Reader<'_>) -> Result<Self, Error> {
        let [width, height]: [u32; 2] = file.get()?;
        let (origin, tile_size): ([f32; 2], f32) = (file.get()?, file.get()?);
        let count = usize::try_from(u64::from(width) * u64::from(height)).unwrap_or(usize::MAX);
        let short = || BadFile::damaged("its map is cut short");
        let (costs, rest) = file.rest().split_at_checked(count).ok_or_else(short)?;
        *file = Reader::new(rest);
        let tile = |[x, y]: [u32; 2]| Tile::with_cost(costs[(y * width + x) as usize]);
        Ok(Self(vec![TileMap::from_fn(width, height, tile)?.placed(origin, tile_size)?]))
    }

    pub(crate) fn present(&self) -> &TileMap {
        &self.0[0]
    }

    pub(crate) fn read(&mut self, file: &mut Reader<'_>) -> Result<TileMap, Error> {
        let nth = file.get::<u32>()? as usize;
        require(nth <= self.0.len(), "it names a map that it does not have")?;
        if nth == self.0.len() {
            let mut map = self.present().clone();
            for _ in 0..file.count()? {
                map.set(file.get()?, Tile::with_cost(file.get()?))?;
            }
            self.0.push(map);
        }
        Ok(self.0[nth].clone())
    }
}
