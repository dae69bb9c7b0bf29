//! The terms index before Lucene 10.3: a transducer that is read backwards.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::OnceLock;

use super::index::{Child, Found, block_pointer, read_floors};
use crate::input::{Input, Outcome, read};
use crate::raw::{self, FstArcView, FstLayout, rules::INDEX_NODES};

pub struct Fst<'a> {
    pub stored: Input<'a>,
    /// Those bytes backwards, so that parsers can read them.
    reversed: OnceLock<Vec<u8>>,
    start: u64,
    empty_output: Vec<u8>,
}

/// An arc, with its label and the address of the node that it leads to.
struct Arc<'f> {
    label: u8,
    stored: FstArcView<'f>,
    target: Option<u64>,
}

impl<'a> Fst<'a> {
    pub fn new(stored: Input<'a>, transducer: &raw::Transducer, root: Vec<u8>) -> Outcome<Self> {
        let copy: Vec<u8> = transducer.empty_output.iter().rev().copied().collect();
        let copy = raw::Blob::parse(&copy).ok().filter(|it| it.0.is_empty()).map(|it| it.1);
        stored.expect(
            &INDEX_NODES,
            "the output for the empty prefix",
            copy.as_ref(),
            Some(&root),
        )?;
        Ok(Self { stored, reversed: OnceLock::new(), start: transducer.start, empty_output: root })
    }

    pub fn root(&self) -> Option<u64> {
        Some(self.start).filter(|&it| it > 0)
    }

    fn at(&self, address: u64) -> Outcome<Input<'_>> {
        let reversed =
            self.reversed.get_or_init(|| self.stored.bytes().iter().rev().copied().collect());
        self.stored
            .reversed(reversed)
            .at((reversed.len() as u64).wrapping_sub(address).wrapping_sub(1))
    }

    /// Visits the arcs of a node whose labels may be `wanted`, or all.
    #[inline]
    fn arcs<'f, B>(
        &'f self,
        address: u64,
        wanted: Option<u8>,
        mut visit: impl FnMut(Arc<'f>) -> ControlFlow<B>,
    ) -> Outcome<Option<B>> {
        let start = self.at(address)?;
        let mut input = start;
        let mut visit = |label, stored: FstArcView<'f>, node_end: Option<Input<'_>>| {
            let next = node_end.map(|it| (it.bytes().len() as u64).saturating_sub(1));
            let target = stored.target.or(next).filter(|_| !stored.flags.leads_nowhere);
            if !stored.flags.leads_nowhere && target.is_none_or(|it| it == 0 || it >= address) {
                return Err(
                    start.broken(&INDEX_NODES, format!("its child {label} does not lie before it"))
                );
            }
            Ok(visit(Arc { label, stored, target }).break_value())
        };
        if input.bytes().first().is_none_or(|&it| FstLayout::from_number(it.into()).is_none()) {
            loop {
                let arc = read!(input, FstArc(true))?;
                let (label, is_last) = (arc.label.unwrap_or_default(), arc.flags.is_last);
                if wanted.is_none_or(|it| it == label) {
                    let mut end = input;
                    while arc.flags.leads_to_next
                        && !is_last
                        && !read!(end, FstArc(true))?.flags.is_last
                    {}
                    if let Some(value) = visit(label, arc, Some(end))? {
                        return Ok(Some(value));
                    }
                }
                if is_last || wanted.is_some_and(|it| it <= label) {
                    return Ok(None);
                }
            }
        }
        let table = read!(input, FstTable)?;
        let (has_label, first) =
            (table.first_label.is_none(), u64::from(table.first_label.unwrap_or(0)));
        let slot = |place: u64| {
            let mut slot = input.range(input.offset() + place * table.stride, table.stride)?;
            read!(slot, FstSlot(has_label)).map(|it| it.arc)
        };
        let is_present =
            |it: u64| table.presence.is_none_or(|bits| bits[it as usize / 8] >> (it % 8) & 1 == 1);
        let candidates = match wanted.map(u64::from) {
            Some(label) if has_label => {
                let (mut low, mut high) = (0, table.labels);
                while high - low > 1 {
                    let middle = (low + high) / 2;
                    *if slot(middle)?.label <= Some(label as u8) { &mut low } else { &mut high } =
                        middle;
                }
                low..high
            }
            Some(label) => {
                label.saturating_sub(first)..(label + 1).saturating_sub(first).min(table.labels)
            }
            None => 0..table.labels,
        };
        let before = |end: u64| match table.presence {
            Some(bits) => {
                let whole: u32 = bits[..end as usize / 8].iter().map(|it| it.count_ones()).sum();
                (whole + (u32::from(bits[end as usize / 8]) & ((1 << (end % 8)) - 1)).count_ones())
                    .into()
            }
            None => end,
        };
        for number in candidates.filter(|&it| is_present(it)) {
            let arc = slot(before(number))?;
            if arc.flags.is_last != (number + 1 == table.labels) || first + number > 255 {
                return Err(start.broken(&INDEX_NODES, "its arcs do not end where its labels do"));
            }
            let label = arc.label.unwrap_or((first + number) as u8);
            if wanted.is_none_or(|it| it == label)
                && let Some(value) = visit(label, arc, None)?
            {
                return Ok(Some(value));
            }
        }
        match is_present(0) && is_present(table.labels - 1) {
            true => Ok(None),
            false => Err(start.broken(&INDEX_NODES, "its first or last label is absent")),
        }
    }

    pub fn find(&self, key: &[u8], Found { length, floors, output }: &mut Found) -> Outcome<()> {
        let (mut address, mut longest) = (self.root(), (0, &self.empty_output[..], self.stored));
        *length = 0;
        output.clear();
        for (depth, &label) in (1..).zip(key) {
            let Some(node) = address else { break };
            let Some(Arc { stored, target, .. }) = self.arcs(node, Some(label), Break)? else {
                break;
            };
            output.extend_from_slice(stored.output.unwrap_or_default());
            if stored.flags.is_final {
                (*length, longest) = (
                    depth,
                    (output.len(), stored.final_output.unwrap_or_default(), self.at(node)?),
                );
            }
            address = target;
        }
        output.truncate(longest.0);
        output.extend_from_slice(longest.1);
        let mut input = longest.2.derived(output);
        let digits = read!(input, FstOutput)?;
        let number = digits
            .iter()
            .fold(0, |number: u64, it| number.saturating_mul(128) | u64::from(it.digit));
        read_floors(&block_pointer(&input, number)?, &mut input, floors)?;
        input.finish()
    }

    pub fn children(&self, address: u64, children: &mut Vec<Child>) -> Outcome<()> {
        let listed = self.arcs(address, None, |Arc { label, stored, target }| {
            children.push(Child { label, address: target, is_prefix: stored.flags.is_final });
            let is_dead_end = target.is_none() && !stored.flags.is_final;
            if is_dead_end || children.len() > 256 { Break(()) } else { Continue(()) }
        });
        match listed? {
            Some(()) => {
                Err(self.at(address)?.broken(&INDEX_NODES, "it has an arc that leads to nothing"))
            }
            None => Ok(()),
        }
    }
}
