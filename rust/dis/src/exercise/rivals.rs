//! Notices two simulators that give one id to different entities.

use super::NS_PER_SECOND;
use super::held::Held;
use super::report::Report;

/// Longer than the slowest heartbeat.
const MEMORY_NS: i64 = 65 * NS_PER_SECOND;
/// One entity may be moved away and back again. It does not do so twice.
const TURNS_TO_BE_SURE: u8 = 2;

/// For each id whose reports have lately not followed on, the report that was displaced and the turns so far.
#[derive(Default)]
pub struct Rivals(Held<(Report, u8)>);

impl Rivals {
    /// Takes a report that cannot follow the one that it displaces. True once the id has gone to and fro.
    #[cold]
    pub fn take_turns(&mut self, displaced: &Report, report: &Report) -> bool {
        let (key, now_ns) = ((report.state.id, 0), report.moment.clock_ns);
        let rival = self.0.get(key).filter(|(rival, _)| report.could_follow(rival));
        let turns = rival.map_or(0, |&(_, turns)| turns.saturating_add(1));
        self.0.insert(key, (*displaced, turns), now_ns + MEMORY_NS);
        turns == TURNS_TO_BE_SURE
    }

    pub fn expire(&mut self, now_ns: i64) {
        self.0.expire(now_ns, |_, _| {});
    }
}
