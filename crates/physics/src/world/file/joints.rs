//! Joints in a file.

use super::things::MAX_SPAN;
use crate::world::joint::{Drive, JointKind, JointState, Jump};
use clawfin_core::{check, check_vector};
use clawfin_store::file::{BadFile, Reader, Stored, Writer, require};

impl Stored for JointState {
    fn write(self, file: &mut Writer) {
        file.put(self.id).put(self.ends).put(self.anchors.map(|anchor| anchor.to_array()));
        let [first, second] = self.jumps.map(|jump| u8::from(jump.is_some()));
        file.put(u8::from(self.collides) | first << 1 | second << 2);
        for Jump { from, turn } in self.jumps.into_iter().flatten() {
            file.put([from.x, from.y, turn]);
        }
        file.put(self.impulses);
        match self.kind {
            JointKind::Hinge { start, drive } => write_drive(file.put(0_u8), start, drive),
            JointKind::Cable { length, speed } => file.put(1_u8).put([speed, length]),
            JointKind::Slider { start, axis, drive } => {
                write_drive(file.put(2_u8), start, drive).put(axis.to_array())
            }
            JointKind::Weld { start } => file.put(3_u8).put(start),
            JointKind::Spring { length, hertz, damping_ratio } => {
                file.put(4_u8).put([length, hertz, damping_ratio])
            }
        };
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let id = file.get()?;
        let ends = file.get()?;
        let anchors = [
            check_vector("anchor", file.get()?, MAX_SPAN)?,
            check_vector("anchor", file.get()?, MAX_SPAN)?,
        ];
        let bits: u8 = file.get()?;
        require(bits < 8, "a joint has an unknown mark")?;
        let mut jump = |bit: u8| (bits & bit != 0).then(|| read_jump(file)).transpose();
        let (collides, jumps) = (bits & 1 != 0, [jump(2)?, jump(4)?]);
        let impulses = file.get()?;
        let kind = match file.get::<u8>()? {
            0 => read_drive(file).map(|(start, drive)| JointKind::Hinge { start, drive })?,
            1 => JointKind::Cable { speed: file.get()?, length: file.get()? },
            2 => {
                let (start, drive) = read_drive(file)?;
                JointKind::Slider {
                    start,
                    drive,
                    axis: check_vector("axis", file.get()?, 1.01)?.into(),
                }
            }
            3 => JointKind::Weld { start: file.get()? },
            4 => JointKind::Spring {
                length: file.get()?,
                hertz: file.get()?,
                damping_ratio: file.get()?,
            },
            _ => return Err(BadFile::damaged("a joint is of no known kind")),
        };
        kind.check()?;
        Ok(Self { id, ends, anchors: anchors.map(Into::into), kind, collides, jumps, impulses })
    }
}

fn read_jump(file: &mut Reader<'_>) -> Result<Jump, BadFile> {
    // An anchor is a position and a lever, so it may lie farther out than either.
    let from = check_vector("anchor", file.get()?, 4.0 * MAX_SPAN)?.into();
    Ok(Jump { from, turn: check("turn", file.get()?, -7.0..=7.0)? })
}

fn write_drive(file: &mut Writer, start: f32, drive: Drive) -> &mut Writer {
    file.put([drive.speed, drive.max_force, start]).put(drive.limits)
}

fn read_drive(file: &mut Reader<'_>) -> Result<(f32, Drive), BadFile> {
    let [speed, max_force, start] = file.get()?;
    Ok((start, Drive { speed, max_force, limits: file.get()? }))
}
