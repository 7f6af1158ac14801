//! The shots that are still being learnt of, in the order in which they were first heard of. Several stations' shots
//! may be views of one. They leave as engagements, in time order.

use std::collections::VecDeque;

use super::engagement::Engagement;
use super::shot::Shot;
use crate::records::Records;
use crate::station::Station;

struct Entry {
    shot: Shot,
    /// The earliest view of the same shot, which may be this one.
    first_view: usize,
    /// In that earliest one, the others.
    other_views: Vec<usize>,
}

/// A shot keeps its number for good. That of one which has left leads nowhere.
#[derive(Default)]
pub struct Queue {
    entries: VecDeque<Option<Box<Entry>>>,
    first_number: usize,
    /// Those that are complete, and wait for their turn.
    finished: Vec<Engagement>,
}

impl Queue {
    pub fn next_number(&self) -> usize {
        self.first_number + self.entries.len()
    }

    pub fn push(&mut self, shot: Shot) {
        let first_view = self.next_number();
        self.entries.push_back(Some(Box::new(Entry { shot, first_view, other_views: Vec::new() })));
    }

    pub fn get(&self, number: usize) -> Option<&Shot> {
        self.entry(number).map(|entry| &entry.shot)
    }

    pub fn get_mut(&mut self, number: usize) -> Option<&mut Shot> {
        self.entry_mut(number).map(|entry| &mut entry.shot)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Shot> {
        self.entries.iter_mut().flatten().map(|entry| &mut entry.shot)
    }

    /// Makes two shots views of one, since they share a report. If both were seen fired, that must be the firing.
    pub fn link(&mut self, one: usize, other: usize, is_firing: bool) {
        let (Some(one), Some(other)) = (self.entry(one), self.entry(other)) else { return };
        let (first, later) = (one.first_view.min(other.first_view), one.first_view.max(other.first_view));
        let is_fired = |first| self.views(first).any(|(_, shot)| shot.launch.is_some());
        if first != later && (is_firing || !(is_fired(first) && is_fired(later))) {
            let moved: Vec<_> = self.views(later).map(|(number, _)| number).collect();
            for &number in &moved {
                self.entry_mut(number).into_iter().for_each(|entry| entry.first_view = first);
            }
            self.entry_mut(first).into_iter().for_each(|entry| entry.other_views.extend(&moved));
        }
    }

    /// Whether there is a first shot, and all of its views pass the test.
    pub fn first_is(&self, test: impl Fn(&Shot) -> bool) -> bool {
        !self.entries.is_empty() && self.views(self.first_number).all(|(_, shot)| test(shot))
    }

    /// Makes an engagement of the first shot. `forget` is shown each of its views, with its number.
    pub fn finish_first(&mut self, stations: &[Station], mut forget: impl FnMut(usize, &Shot)) {
        let numbers: Vec<_> = self.views(self.first_number).map(|(number, _)| number).collect();
        let views = numbers.into_iter().filter_map(|number| {
            let shot = self.entries[number - self.first_number].take()?.shot;
            forget(number, &shot);
            Some(shot)
        });
        self.finished.extend(Engagement::of(views, stations));
        self.entries.pop_front();
        self.first_number += 1;
    }

    /// Moves the engagements into the table that are more than `lag_ns` older than `now_ns` and than any open shot.
    /// Gives their number.
    pub fn put_finished(&mut self, stations: &[Station], now_ns: i64, lag_ns: i64, table: &mut Records) -> usize {
        let next_ns = self.entries.iter().flatten().next().map_or(now_ns, |entry| entry.shot.time_ns());
        self.finished.sort_by_key(Engagement::order);
        let count = self.finished.partition_point(|engagement| engagement.order().0 < next_ns - lag_ns);
        self.finished.drain(..count).for_each(|engagement| engagement.put(stations, table));
        count
    }

    fn entry(&self, number: usize) -> Option<&Entry> {
        self.entries.get(number.checked_sub(self.first_number)?)?.as_deref()
    }

    fn entry_mut(&mut self, number: usize) -> Option<&mut Entry> {
        self.entries.get_mut(number.checked_sub(self.first_number)?)?.as_deref_mut()
    }

    fn views(&self, first: usize) -> impl Iterator<Item = (usize, &Shot)> {
        let others = self.entry(first).into_iter().flat_map(|entry| &entry.other_views);
        [first].into_iter().chain(others.copied()).filter_map(|number| Some((number, self.get(number)?)))
    }
}
