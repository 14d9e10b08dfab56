//! The request-target fixer gives the same bytes however a connection is cut into reads.

#![no_main]

use skillsite_serve::TargetFixer;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&cut, bytes)) = input.split_first() else { return };
    let whole = TargetFixer::default().fix(bytes);
    let mut fixer = TargetFixer::default();
    let pieces = bytes.chunks(usize::from(cut) + 1).flat_map(|piece| fixer.fix(piece).into_owned());
    assert_eq!(pieces.collect::<Vec<u8>>(), *whole);
});
