//! Tests that extreme or garbled input ends in a few diagnostics, and never in a panic.

use super::errors;

/// A count that is above the limit of 32,768 on the operators and branches in one chain.
const ABOVE_CHAIN_LIMIT: usize = 40_000;

/// How many diagnostics still count as a few. It is not a limit of the compiler: it only tells a
/// few mistakes that are each reported from a cascade of errors.
const FEW_DIAGNOSTICS: usize = 20;

fn errors_in_function(body: &str) -> Vec<String> {
    errors(&format!("void f() {{ {body} }}"))
}

#[test]
fn a_tree_is_never_deeper_than_the_limits() {
    let nested = "(".repeat(2000);
    assert!(errors_in_function(&nested)[0].contains("1024 nested brackets"));

    for link in ["x + ", "-~", "if (a) x; else ", "x, ", "for (;;) "] {
        let chain = link.repeat(ABOVE_CHAIN_LIMIT) + "x;";
        assert!(
            errors_in_function(&chain)[0].contains("in one chain"),
            "{link}"
        );
    }
}

#[test]
fn a_tree_may_be_wider_than_the_limit_on_depth() {
    let items = "-1, ".repeat(ABOVE_CHAIN_LIMIT);
    let statements = "x = -x; ".repeat(ABOVE_CHAIN_LIMIT);
    let errors = errors_in_function(&format!(
        "int a[] = {{ {items} }}; g({items} 1); {statements}"
    ));
    assert!(errors.is_empty(), "{errors:?}");
}

/// A text that uses most of the syntax, with spaces between its tokens so that it can be cut up.
const VARIED_TEXT: &str = r#"#define M(a, ...) a ## b #a __VA_ARGS__
#if defined ( X ) || 1 + 2
#line 7 "x"
#else
#endif
template < typename T > struct S : B { T a [ 2 ] : SEM ; T operator ( ) ( ) { return a ; } } ;
[ [ vk :: binding ( 0 ) ] ] cbuffer C { vector < float , 3 > v ; } enum E { A = 1 , } ;
technique T { } void f ( in S < S < int >> s ) {
  for ( int i = 0 ; i < 'a' ; i ++ ) {
    if ( ( T ) - i ) M ( x , 1.f ) ; else s . g < 1 > ( "é" ) ;
  }
} /* \
 */ // " ' @ _Pragma ( "once" )"#;

/// A linear congruential generator, so that the test makes the same texts on every run.
struct Random {
    state: u64,
}

impl Random {
    /// Returns a number in `0..bound`. The constants are those of Knuth's MMIX.
    fn below(&mut self, bound: usize) -> usize {
        const MULTIPLIER: u64 = 6364136223846793005;
        const INCREMENT: u64 = 1442695040888963407;

        self.state = self.state.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
        // The low bits of such a generator repeat after a few steps, so only the top 31 are used.
        (self.state >> 33) as usize % bound
    }

    fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Joins `words` after replacing up to four runs of them, each with one or two random words.
fn scramble(words: &[&str], random: &mut Random) -> String {
    // Replacing no word is an insertion. One word is listed twice to make it the likeliest, and the
    // longest run takes out about a line.
    const RUN_LENGTHS: [usize; 5] = [0, 1, 1, 3, 30];

    let mut scrambled = words.to_vec();
    for _ in 0..=random.below(4) {
        let start = random.below(scrambled.len());
        let length = random.choose(&RUN_LENGTHS);
        let end = scrambled.len().min(start + length);
        let replacement: Vec<&str> = (0..=random.below(2))
            .map(|_| random.choose(words))
            .collect();
        scrambled.splice(start..end, replacement);
    }
    scrambled.concat()
}

#[test]
fn scrambled_text_ends_in_a_few_diagnostics_that_have_a_position() {
    let words: Vec<&str> = VARIED_TEXT.split_inclusive([' ', '\n']).collect();
    let mut random = Random { state: 1 };
    for _ in 0..150 {
        let text = scramble(&words, &mut random);
        // `errors` itself panics on a diagnostic that has no position.
        assert!(errors(&text).len() <= FEW_DIAGNOSTICS, "{text}");
    }
}
