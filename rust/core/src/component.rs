//! What the due entities publish of one type of component.

use prost_reflect::MessageDescriptor;

use crate::block::{BLOCK_LEN, Block, Holders, Mask, Members, places};
use crate::content::Content;
use crate::engine::Snapshot;
use crate::error::Result;
use crate::gate::Gate;
use crate::layout::Layout;
use crate::sheet::Sheet;
use crate::template::Template;

#[derive(Debug)]
pub struct Component {
    /// Its field number in Component.
    pub number: u32,
    content: Content,
    pub gate: Option<Gate>,
    template: Option<Template>,
    /// False from a block in which most rows did not fit, as with a column that is never known, to the tick's end.
    template_pays: bool,
}

impl Component {
    pub fn compile(number: u32, message: &MessageDescriptor, layout: &Layout, block: &mut Block) -> Result<Self> {
        let content = Content::compile(number, message, layout)?;
        let gate = layout.gated.contains(&number).then(|| Gate::new(&content));
        let table = content.single_row().filter(|_| gate.is_none());
        let template = table.and_then(|table| Template::new(&content.keys, &table.plan.steps, block));
        Ok(Self { number, content, gate, template, template_pays: true })
    }

    /// Checks and indexes this tick's input, leaving what is remembered as it is. Says whether there is work to do.
    pub fn prepare(&mut self, snapshot: &Snapshot, entity_count: usize) -> Result<bool> {
        self.template_pays = true;
        Ok(self.content.prepare(snapshot, entity_count)? || self.gate.is_some())
    }

    /// Takes some blocks through the gate, if there is one. That comes before any of them is encoded.
    pub fn screen(&mut self, stretch: &[Members], snapshot: &Snapshot, sheet: &mut Sheet) {
        if let Some(gate) = &mut self.gate {
            gate.screen(&mut self.content, stretch, snapshot, sheet);
        }
    }

    /// Adds to `block` what each of its members publishes of this component. `number` is its place in the stretch.
    #[inline]
    pub fn encode(
        &mut self,
        number: usize,
        members: &Members,
        snapshot: &Snapshot,
        sheet: &mut Sheet,
        block: &mut Block,
    ) {
        match &self.gate {
            Some(gate) => gate.deliver(number, members, block),
            None => self.encode_ungated(members, snapshot, sheet, block),
        }
    }

    fn encode_ungated(&mut self, members: &Members, snapshot: &Snapshot, sheet: &mut Sheet, block: &mut Block) {
        let mut left_over = Mask::MAX >> (BLOCK_LEN - members.rows.len());
        if let (Some(template), Some(table), true) = (&self.template, self.content.single_row(), self.template_pays) {
            let holders = Holders::new(members, &table.index);
            left_over = template.fill(table.rows(snapshot), &holders, block);
            self.template_pays = left_over.count_ones() <= holders.mask.count_ones() / 4;
        }
        if left_over != 0 {
            let mut entities = [0; BLOCK_LEN];
            entities.iter_mut().zip(places(left_over)).for_each(|(entity, place)| *entity = members.rows[place]);
            let bounds =
                self.content.put(&entities[..left_over.count_ones() as usize], snapshot, sheet, &mut block.arena);
            for (at, place) in places(left_over).enumerate().filter(|(at, _)| !bounds.of(*at).is_empty()) {
                block.give(place, bounds.of(at).start, bounds.of(at).len());
            }
        }
    }
}
