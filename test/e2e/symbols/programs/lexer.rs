trait Source {
    fn next(&mut self) -> u64;
}

struct Lexer(u64);

impl Source for Lexer {
    #[inline(never)]
    fn next(&mut self) -> u64 {
        for _ in 0..500_000 {
            self.0 = unsafe { std::ptr::read_volatile(&self.0) } * 3 % 1_000_003;
        }
        self.0
    }
}

#[inline(never)]
fn tokenize<S: Source>(source: &mut S) -> u64 {
    (0..100).map(|_| source.next()).sum()
}

fn main() {
    println!("{}", tokenize(&mut Lexer(std::env::args().count() as u64)));
}
