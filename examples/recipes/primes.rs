// Counts primes in two threads, which hold their shared list's lock for longer than they need to.
use std::sync::Mutex;
use std::thread;

const LIMIT: u64 = 6_000_000;
const NUMBERS_PER_BATCH: u64 = 100_000;

static PRIMES: Mutex<Vec<u64>> = Mutex::new(Vec::new());

fn is_prime(number: u64) -> bool {
    let mut divisors = (2..).take_while(|divisor| divisor * divisor <= number);
    number > 1 && divisors.all(|divisor| number % divisor != 0)
}

#[inline(never)]
fn search(first: u64) {
    let mut primes = PRIMES.lock().unwrap();
    primes.extend((first..first + NUMBERS_PER_BATCH).filter(|&number| is_prime(number)));
}

fn main() {
    thread::scope(|scope| {
        for half in [0..LIMIT / 2, LIMIT / 2..LIMIT] {
            scope.spawn(|| half.step_by(NUMBERS_PER_BATCH as usize).for_each(search));
        }
    });
    println!("{} primes", PRIMES.lock().unwrap().len());
}
