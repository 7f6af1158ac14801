//! Gathers rows and ended lives until the caller takes them.

use std::mem::take;

use crate::columns::{Column, Field, Node, Shared, Texts, take_keeping_room};
use crate::entity::Entity;
use crate::run::Run;
use heat_wire::Malformed;

/// What a row takes beside its component: time, id, name, station and life.
const ROW_KEY_BYTES: usize = 32;

/// One component's rows.
#[derive(Debug, Default)]
#[allow(missing_docs)]
pub struct Rows {
    /// The component's field number.
    pub component: u16,
    pub times_ns: Vec<i64>,
    pub ids: Vec<u64>,
    /// Numbers into [`Batch::names`].
    pub names: Vec<u32>,
    pub stations: Vec<u32>,
    /// See [`Life::number`].
    pub lives: Vec<u64>,
    pub columns: Vec<Column>,
}

/// An entity from its arrival to its removal.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Life {
    /// Counts from 1 across all stations. An entity that returns has another.
    pub number: u64,
    pub station: u32,
    pub first_ns: i64,
    /// When it was last published.
    pub last_ns: i64,
    /// None if it was still there at the end.
    pub left_ns: Option<i64>,
    pub update_count: u64,
    /// Its last state, as a serialized Entity.
    pub state: Vec<u8>,
}

/// What has been decoded since the last batch.
#[derive(Debug)]
pub struct Batch {
    /// The components that have rows.
    pub tables: Vec<Rows>,
    /// The entities' names that the rows refer to.
    pub names: Vec<Box<[u8]>>,
    /// The values of their text fields.
    pub texts: Vec<Box<[u8]>>,
    /// The lives that have ended.
    pub lives: Vec<Life>,
    /// The life and time of each entity that turned killed, selected or not.
    pub kills: Vec<(u64, i64)>,
}

pub struct Gatherer {
    /// By the component's field number.
    tables: Vec<Option<(Rows, Node, Run)>>,
    lives: Vec<Life>,
    names: Texts,
    pub kills: Vec<(u64, i64)>,
    shared: Shared,
    /// Counts batches from 1, so that an entity can tell whether the number of its name still holds.
    batch_number: u64,
}

impl Gatherer {
    pub fn new(components: &[Field]) -> Self {
        let mut tables = Vec::new();
        for &Field { number, ref kind, .. } in components {
            tables.resize_with(tables.len().max(usize::from(number) + 1), || None);
            let rows = Rows { component: number, ..Rows::default() };
            tables[usize::from(number)] = Some((rows, Node::new(kind), Run::default()));
        }
        let (lives, names, kills, shared) = Default::default();
        Self { tables, lives, names, kills, shared, batch_number: 1 }
    }

    /// Does nothing for a component that was not asked for. Empty `bytes` give a row with no values.
    #[inline]
    pub fn add_row(&mut self, entity: &mut Entity, time_ns: i64, number: u64, bytes: &[u8]) -> Result<(), Malformed> {
        let Some(Some((rows, node, run))) = self.tables.get_mut(number as usize) else { return Ok(()) };
        let shared = &mut self.shared;
        if entity.name_batch != self.batch_number {
            entity.name_batch = self.batch_number;
            entity.name_number = self.names.number(&entity.name, &mut shared.size_bytes);
        }
        rows.times_ns.push(time_ns);
        rows.ids.push(entity.id);
        rows.names.push(entity.name_number);
        rows.stations.push(entity.station);
        rows.lives.push(entity.life);
        shared.size_bytes += ROW_KEY_BYTES + bytes.len();
        run.add(node, rows.ids.len() - 1, bytes, shared)
    }

    /// Sets what is added to the times in the rows from now on.
    pub fn set_clock_offset(&mut self, offset_ms: i64) {
        if offset_ms != self.shared.clock_offset_ms {
            self.flush();
            self.shared.clock_offset_ms = offset_ms;
        }
    }

    fn flush(&mut self) {
        self.tables.iter_mut().flatten().for_each(|(_, node, run)| run.flush(node, &mut self.shared));
    }

    /// About how much memory the batch takes so far.
    pub fn size_bytes(&self) -> usize {
        self.shared.size_bytes
    }

    pub fn add_life(&mut self, life: Life) {
        self.shared.size_bytes += size_of::<Life>() + life.state.len();
        self.lives.push(life);
    }

    pub fn take(&mut self) -> Batch {
        self.flush();
        let filled = self.tables.iter_mut().flatten().filter(|(rows, ..)| !rows.ids.is_empty());
        let tables = filled.map(|(rows, node, _)| {
            let mut columns = Vec::new();
            node.take(rows.ids.len(), &mut columns);
            Rows {
                component: rows.component,
                times_ns: take_keeping_room(&mut rows.times_ns),
                ids: take_keeping_room(&mut rows.ids),
                names: take_keeping_room(&mut rows.names),
                stations: take_keeping_room(&mut rows.stations),
                lives: take_keeping_room(&mut rows.lives),
                columns,
            }
        });
        let tables = tables.collect();
        self.batch_number += 1;
        self.shared.size_bytes = 0;
        let (names, texts) = (self.names.take(), self.shared.texts.take());
        Batch { tables, names, texts, lives: take(&mut self.lives), kills: take(&mut self.kills) }
    }
}
