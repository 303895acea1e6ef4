//! The two digests in a container: MD5 of the bitcode, and the signature, which is MD5's rounds with another padding.

const BLOCK: usize = 64;
/// Where the length starts in MD5's last block.
const LENGTH_AT: usize = 56;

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

const ROTATIONS: [[u32; 4]; 4] = [
    [7, 12, 17, 22],
    [5, 9, 14, 20],
    [4, 11, 16, 23],
    [6, 10, 15, 21],
];

fn compress(state: &mut [u32; 4], block: &[u8; BLOCK]) {
    let (words, _) = block.as_chunks();
    let registers = round::<0>(*state, |index| words[index], |b, c, d| b & c | !b & d);
    let registers = round::<1>(
        registers,
        |index| words[(1 + 5 * index) % 16],
        |b, c, d| b & d | c & !d,
    );
    let registers = round::<2>(
        registers,
        |index| words[(5 + 3 * index) % 16],
        |b, c, d| b ^ c ^ d,
    );
    let registers = round::<3>(
        registers,
        |index| words[7 * index % 16],
        |b, c, d| c ^ (b | !d),
    );
    for (word, register) in state.iter_mut().zip(registers) {
        *word = word.wrapping_add(register);
    }
}

/// Its sixteen steps go in fours, so that each register keeps its place and each rotation is a constant.
fn round<const ROUND: usize>(
    [mut a, mut b, mut c, mut d]: [u32; 4],
    word: impl Fn(usize) -> [u8; 4],
    mix: impl Fn(u32, u32, u32) -> u32,
) -> [u32; 4] {
    let step = |index: usize, [a, b, c, d]: [u32; 4]| {
        let sum = a
            .wrapping_add(u32::from_le_bytes(word(index)))
            .wrapping_add(SINES[16 * ROUND + index]);
        b.wrapping_add(
            sum.wrapping_add(mix(b, c, d))
                .rotate_left(ROTATIONS[ROUND][index % 4]),
        )
    };
    for four in 0..4 {
        a = step(4 * four, [a, b, c, d]);
        d = step(4 * four + 1, [d, a, b, c]);
        c = step(4 * four + 2, [c, d, a, b]);
        b = step(4 * four + 3, [b, c, d, a]);
    }
    [a, b, c, d]
}

/// Digests the whole blocks of `data`, then the blocks that `finish` makes of the rest. `finish` gets the rest with
/// MD5's padding, up to where the length would start.
fn digest(data: &[u8], finish: impl FnOnce(&mut Vec<u8>)) -> [u8; 16] {
    let (blocks, rest) = data.as_chunks::<BLOCK>();
    let mut tail = [rest, &[0x80]].concat();
    tail.resize(
        if rest.len() < LENGTH_AT {
            LENGTH_AT
        } else {
            BLOCK + LENGTH_AT
        },
        0,
    );
    finish(&mut tail);
    let mut state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
    for block in blocks.iter().chain(tail.as_chunks().0) {
        compress(&mut state, block);
    }
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

/// Returns the MD5 digest of `data`.
pub fn md5(data: &[u8]) -> [u8; 16] {
    digest(data, |tail| {
        tail.extend((8 * data.len() as u64).to_le_bytes())
    })
}

/// Returns the digest that signs a container. It is MD5 with another padding: the last block opens
/// with the length in bits, and closes with twice the length in bytes, plus one.
pub fn container_digest(data: &[u8]) -> [u8; 16] {
    let length = data.len() as u32;
    digest(data, |tail| {
        let last_block = tail.len() - LENGTH_AT;
        tail.splice(last_block..last_block, (length << 3).to_le_bytes());
        tail.extend((length << 1 | 1).to_le_bytes());
    })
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
