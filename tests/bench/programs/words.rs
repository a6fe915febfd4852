// Rust's iterators, slices and collections: counting words, edit distances and a sieve.
use std::collections::BTreeMap;

fn next_random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn edit_distance(left: &[u8], right: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=right.len()).collect();
    for (index, letter) in left.iter().enumerate() {
        let mut diagonal = row[0];
        row[0] = index + 1;
        for column in 0..right.len() {
            let replaced = diagonal + usize::from(*letter != right[column]);
            diagonal = row[column + 1];
            row[column + 1] = replaced.min(diagonal + 1).min(row[column] + 1);
        }
    }
    row[right.len()]
}

fn sum_of_primes(limit: usize) -> usize {
    let mut is_prime = vec![true; limit];
    for number in (2..).take_while(|number| number * number < limit) {
        if is_prime[number] {
            for multiple in (number * number..limit).step_by(number) {
                is_prime[multiple] = false;
            }
        }
    }
    is_prime.iter().enumerate().skip(2).filter(|(_, kept)| **kept).map(|(number, _)| number).sum()
}

fn main() {
    let rounds: usize = std::env::args().nth(1).and_then(|text| text.parse().ok()).unwrap_or(1);
    let mut random = 17;
    let text: String = (0..12000).map(|_| b"abcde "[next_random(&mut random) as usize % 6] as char).collect();
    let mut sums = [0usize; 3];
    for round in 0..rounds {
        let mut counts = BTreeMap::new();
        for word in text.split(' ') {
            *counts.entry(word).or_insert(0usize) += 1;
        }
        let mut ranked: Vec<(usize, usize)> = counts.iter().map(|(word, count)| (word.len(), *count)).collect();
        ranked.sort_unstable();
        sums[0] += ranked.iter().zip(1..).map(|((length, count), rank)| length * count * rank).sum::<usize>();
        sums[1] += edit_distance(&text.as_bytes()[round % 50..400], &text.as_bytes()[1000..1400]);
        sums[2] += sum_of_primes(60000 + round % 9);
    }
    println!("{sums:?}");
}
