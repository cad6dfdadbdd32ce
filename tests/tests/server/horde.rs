//! A client that plays with a horde.

use clawfin::fish::{Ocean, Settings};
use clawfin_tests::served::{Client, serve};
use serde_json::json;

/// A frame, read as `docs/protocol.md` says.
struct Frame(Vec<u8>);

impl Frame {
    fn word(&self, nth: usize) -> u32 {
        u32::from_le_bytes(*self.0[4 * nth..].first_chunk().unwrap())
    }

    fn goal(&self) -> [f32; 2] {
        [6, 7].map(|nth| f32::from_bits(self.word(nth)))
    }

    fn agents(&self) -> impl Iterator<Item = [usize; 2]> {
        let places = (8..8 + self.word(2) as usize).map(|nth| self.word(nth));
        places.map(|place| [place & 0xffff, place >> 16].map(|steps| steps as usize / 64))
    }

    fn rest(&self) -> &[u8] {
        &self.0[32 + 4 * self.word(2) as usize + 8 * self.word(3) as usize..]
    }

    fn is_wall(&self, [x, y]: [usize; 2]) -> bool {
        self.rest()[(640 * y + x) / 8] >> (x % 8) & 1 == 1
    }
}

fn next(client: &mut Client, is_wanted: impl Fn(&Frame) -> bool) -> Frame {
    let read = |_| {
        let frame = Frame(client.bytes());
        client.send(json!({ "type": "next" }));
        frame
    };
    (0..300).map(read).find(is_wanted).expect("it comes in time")
}

#[test]
fn a_visitor_moves_the_goal_builds_erases_and_kills() {
    serve(&mut Ocean::new(Settings::new(0)).unwrap(), |server| {
        let mut client = Client::new(server.address, "horde");
        assert_eq!(client.news("hello")["size"], json!([640, 360]));
        let has_map = |frame: &Frame| frame.word(0) & 1 == 1;
        let first = next(&mut client, has_map);
        assert_eq!(first.agents().filter(|&tile| !first.is_wall(tile)).count(), 100_000);
        assert!(!first.is_wall([330, 170]));

        client.send(json!({ "type": "wall", "from": [330, 160], "to": [330, 200] }));
        assert!(next(&mut client, has_map).is_wall([330, 170]));
        client.send(json!({ "type": "erase", "from": [330, 170], "to": [330, 170] }));
        let erased = next(&mut client, has_map);
        assert!(!erased.is_wall([330, 170]) && erased.is_wall([330, 190]));

        client.send(json!({ "type": "flow", "shown": true }));
        let flow = next(&mut client, |frame| frame.word(0) == 2);
        // Just left of the goal, the way is to the right.
        assert_eq!(flow.rest().len(), 160 * 90);
        assert!(!(16..48).contains(&flow.rest()[45 * 160 + 78]));

        client.send(json!({ "type": "fire", "at": [0, 180] }));
        let shot = next(&mut client, |frame| frame.word(4) > 0 && frame.word(3) == 0).word(4);
        client.send(json!({ "type": "bomb", "at": [320, 180] }));
        assert_eq!(next(&mut client, |frame| frame.word(4) > shot + 50).word(2), 100_000);

        client.send(json!({ "type": "goal", "at": [-1e300, 1e300] }));
        next(&mut client, |frame| frame.goal() == [0.5, 359.5]);
    });
}
