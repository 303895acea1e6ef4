//! The two digests in a container: the MD5 hash of the shader, and the digest that signs the
//! container.
//!
//! Both run MD5's compression function (RFC 1321) over blocks of 64 bytes. They differ in how they
//! fill the last block after the end of the data:
//!
//! ```text
//! MD5                            data  0x80  zeros  length in bits (8 bytes)
//! container     length in bits   data  0x80  zeros  2 * length in bytes + 1
//!               (4 bytes)                           (4 bytes)
//! ```
//!
//! If the lengths do not fit beside the end of the data, they go into one more block.

const BLOCK_BYTES: usize = 64;

/// How many bytes of the last block hold data and padding. The other eight hold the length.
const BYTES_BESIDE_LENGTH: usize = 56;

/// MD5's four registers, A, B, C and D.
type State = [u32; 4];

const INITIAL_STATE: State = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

/// The first 32 bits of the fraction of `abs(sin(i + 1))`, as RFC 1321 defines them.
#[rustfmt::skip]
const SINES: [u32; 64] = [
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
];

/// For each round, the four rotations that its steps take in turn.
const ROTATIONS: [[u32; 4]; 4] = [
    [7, 12, 17, 22],
    [5, 9, 14, 20],
    [4, 11, 16, 23],
    [6, 10, 15, 21],
];

/// Returns the MD5 digest of `data`.
pub fn md5(data: &[u8]) -> [u8; 16] {
    let (blocks, rest) = data.as_chunks();
    let length_in_bits = 8 * data.len() as u64;

    let mut tail = pad(rest);
    tail.extend(length_in_bits.to_le_bytes());
    digest(blocks, &tail)
}

/// Returns the digest that signs a container.
pub fn container_digest(data: &[u8]) -> [u8; 16] {
    let (blocks, rest) = data.as_chunks();
    let length = data.len() as u32;
    let opening_word = length << 3;
    let closing_word = (length << 1) | 1;

    let mut tail = pad(rest);
    let last_block = tail.len() - BYTES_BESIDE_LENGTH;
    tail.splice(last_block..last_block, opening_word.to_le_bytes());
    tail.extend(closing_word.to_le_bytes());
    digest(blocks, &tail)
}

/// Pads the data that is left after the whole blocks, until it is eight bytes short of a block.
fn pad(rest: &[u8]) -> Vec<u8> {
    let padded_length = if rest.len() < BYTES_BESIDE_LENGTH {
        BYTES_BESIDE_LENGTH
    } else {
        BLOCK_BYTES + BYTES_BESIDE_LENGTH
    };
    let mut tail = [rest, &[0x80]].concat();
    tail.resize(padded_length, 0);
    tail
}

/// Digests `blocks` and then `tail`, which must be a whole number of blocks too.
fn digest(blocks: &[[u8; BLOCK_BYTES]], tail: &[u8]) -> [u8; 16] {
    let (tail_blocks, _) = tail.as_chunks();
    let mut state = INITIAL_STATE;
    for block in blocks.iter().chain(tail_blocks) {
        compress(&mut state, block);
    }

    let mut digest = [0; 16];
    digest.copy_from_slice(state.map(u32::to_le_bytes).as_flattened());
    digest
}

/// Mixes one block into the state.
fn compress(state: &mut State, block: &[u8; BLOCK_BYTES]) {
    // The four functions that RFC 1321 calls F, G, H and I.
    let mix_f = |b: u32, c: u32, d: u32| (b & c) | (!b & d);
    let mix_g = |b: u32, c: u32, d: u32| (b & d) | (c & !d);
    let mix_h = |b: u32, c: u32, d: u32| b ^ c ^ d;
    let mix_i = |b: u32, c: u32, d: u32| c ^ (b | !d);

    // Each round reads the block's sixteen words in an order of its own.
    let (words, _) = block.as_chunks();
    let mut registers = *state;
    registers = round::<0>(registers, |step| words[step], mix_f);
    registers = round::<1>(registers, |step| words[(1 + 5 * step) % 16], mix_g);
    registers = round::<2>(registers, |step| words[(5 + 3 * step) % 16], mix_h);
    registers = round::<3>(registers, |step| words[7 * step % 16], mix_i);

    for (total, register) in state.iter_mut().zip(registers) {
        *total = total.wrapping_add(register);
    }
}

/// Runs the sixteen steps of one round. They go in groups of four, so that no register has to be
/// moved and each rotation is a constant.
fn round<const ROUND: usize>(
    [mut a, mut b, mut c, mut d]: State,
    word_of_step: impl Fn(usize) -> [u8; 4],
    mix: impl Fn(u32, u32, u32) -> u32,
) -> State {
    let run_step = |step: usize, [a, b, c, d]: State| {
        let sum = a
            .wrapping_add(u32::from_le_bytes(word_of_step(step)))
            .wrapping_add(SINES[16 * ROUND + step])
            .wrapping_add(mix(b, c, d));
        b.wrapping_add(sum.rotate_left(ROTATIONS[ROUND][step % 4]))
    };
    for group in 0..4 {
        a = run_step(4 * group, [a, b, c, d]);
        d = run_step(4 * group + 1, [d, a, b, c]);
        c = run_step(4 * group + 2, [c, d, a, b]);
        b = run_step(4 * group + 3, [b, c, d, a]);
    }
    [a, b, c, d]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn md5_gives_the_digests_of_rfc_1321() {
        let hex = |data: &[u8]| format!("{:032x}", u128::from_be_bytes(md5(data)));
        assert_eq!(hex(b""), "d41d8cd98f00b204e9800998ecf8427e");
        let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
        assert_eq!(hex(alphabet), "d174ab98d277d9f5a5611c2c9f419d9f");
        assert_eq!(
            hex(&b"1234567890".repeat(8)),
            "57edf4a22be3c955ac49da2e2107b67a"
        );
    }
}
