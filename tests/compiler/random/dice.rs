//! Seeded choices, by SplitMix64.

pub trait Dice {
    fn state(&mut self) -> &mut u64;

    fn below(&mut self, end: usize) -> usize {
        let state = self.state();
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mix =
            |bits: u64, (shift, factor): (u32, u64)| (bits ^ bits >> shift).wrapping_mul(factor);
        let rounds = [
            (30, 0xbf58_476d_1ce4_e5b9),
            (27, 0x94d0_49bb_1331_11eb),
            (31, 1),
        ];
        (rounds.into_iter().fold(*state, mix) % end as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }
}
