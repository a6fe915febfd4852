// Searches in Rust: queens by backtracking, a maze by breadth-first search, and expression trees in boxes.
use std::collections::VecDeque;

enum Expression {
    Number(i64),
    Negate(Box<Expression>),
    Add(Box<Expression>, Box<Expression>),
    Multiply(Box<Expression>, Box<Expression>),
}

fn next_random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn grow(depth: u32, random: &mut u32) -> Box<Expression> {
    Box::new(match next_random(random) % 5 {
        _ if depth == 0 => Expression::Number(i64::from(next_random(random))),
        0 => Expression::Negate(grow(depth - 1, random)),
        1 | 2 => Expression::Add(grow(depth - 1, random), grow(depth - 1, random)),
        _ => Expression::Multiply(grow(depth - 1, random), grow(depth - 1, random)),
    })
}

fn evaluate(expression: &Expression) -> i64 {
    match expression {
        Expression::Number(value) => *value,
        Expression::Negate(inner) => evaluate(inner).wrapping_neg(),
        Expression::Add(left, right) => evaluate(left).wrapping_add(evaluate(right)),
        Expression::Multiply(left, right) => evaluate(left).wrapping_mul(evaluate(right) | 1),
    }
}

fn count_queens(placed: &mut Vec<i32>, size: i32) -> u32 {
    if placed.len() == size as usize {
        return 1;
    }
    let mut count = 0;
    for column in 0..size {
        if placed.iter().rev().zip(1..).all(|(&other, rows)| other != column && (other - column).abs() != rows) {
            placed.push(column);
            count += count_queens(placed, size);
            placed.pop();
        }
    }
    count
}

fn sum_of_distances(walls: &[Vec<bool>]) -> u32 {
    let side = walls.len();
    let mut distances = vec![vec![None; side]; side];
    let mut queue = VecDeque::from([(side / 2, side / 2, 0u32)]);
    while let Some((row, column, distance)) = queue.pop_front() {
        if row >= side || column >= side || (distance > 0 && walls[row][column]) || distances[row][column].is_some() {
            continue;
        }
        distances[row][column] = Some(distance);
        for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            queue.push_back((row.wrapping_add_signed(down), column.wrapping_add_signed(right), distance + 1));
        }
    }
    distances.iter().flatten().flatten().sum()
}

fn main() {
    let rounds: usize = std::env::args().nth(1).and_then(|text| text.parse().ok()).unwrap_or(1);
    let mut random = 37;
    let tree = grow(15, &mut random);
    let mut sums = (0, 0u32, 0i64);
    for round in 0..rounds {
        let mut row = || (0..90).map(|_| next_random(&mut random) % 5 == 0).collect();
        let walls: Vec<Vec<bool>> = (0..90).map(|_| row()).collect();
        sums.0 += count_queens(&mut Vec::new(), 8 - round as i32 % 2);
        sums.1 = sums.1.wrapping_add(sum_of_distances(&walls));
        sums.2 = sums.2.wrapping_add(evaluate(std::hint::black_box(&tree)));
    }
    println!("{sums:?}");
}
