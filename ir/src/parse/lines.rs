//! Guesses from the lines of a text alone. They hold for IR as it is printed, and only ever save time.

use std::ops::Range;

use crate::storage::Sizes;

/// Where the line after the one at an offset starts.
#[inline]
pub(super) fn next_line(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length + 1)
}

/// The lines that start in a range, without the blanks around them.
fn lines(text: &[u8], starts: Range<usize>) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = starts.start;
    std::iter::from_fn(move || {
        let start = Some(next).filter(|it| starts.contains(it))?;
        next = next_line(text, start);
        let indent = super::lexer::leading_spaces(&text[start..next]);
        Some((start, text[start + indent..next].trim_ascii()))
    })
}

/// The lines whose `{` seems to stay open past the end of a range, from the last to the first.
pub(super) fn unclosed_lines(text: &[u8], starts: Range<usize>) -> Vec<usize> {
    let mut open = Vec::new();
    for (start, line) in lines(text, starts) {
        match line {
            [b'}', .., b'{'] => {}
            [b'}', ..] => _ = open.pop(),
            [.., b'{'] => open.push(start),
            _ => {}
        }
    }
    open.reverse();
    open
}

/// How much IR a text is likely to be.
pub(super) fn guess_sizes(text: &[u8]) -> Sizes {
    let (mut sizes, mut results) = (Sizes::default(), 0);
    for (_, line) in lines(text, 0..text.len()) {
        let Some((&first, &last)) = line.first().zip(line.last()) else { continue };
        // A closing brace may stand for a terminator that is left out.
        sizes.ops += usize::from(!matches!(first, b'^' | b'/' | b'#'));
        sizes.regions += usize::from(last == b'{');
        sizes.blocks += usize::from(first == b'^');
        results += usize::from(first == b'%');
    }
    // A short line that is no op must not ask for much memory.
    let most = |size: usize| size.min(text.len() / 16);
    let names = memchr::memchr_iter(b'%', text).count().min(text.len() / 4);
    let blocks = most(sizes.blocks + sizes.regions);
    Sizes {
        ops: most(sizes.ops),
        operands: names.saturating_sub(results),
        values: most(results + sizes.ops / 8 + blocks),
        attrs: most(sizes.ops + sizes.ops / 4),
        blocks,
        regions: most(sizes.regions),
    }
}
