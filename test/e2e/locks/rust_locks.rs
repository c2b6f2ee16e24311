// One thread waits for a Mutex, and one for an RwLock.
use std::sync::{Mutex, RwLock};
use std::{thread, time::Duration};

static QUEUE: Mutex<u32> = Mutex::new(0);
static TABLE: RwLock<u32> = RwLock::new(0);

fn main() {
    let held = (QUEUE.lock().unwrap(), TABLE.write().unwrap());
    let waiters = [
        thread::spawn(|| *QUEUE.lock().unwrap()),
        thread::spawn(|| *TABLE.read().unwrap()),
    ];
    thread::sleep(Duration::from_millis(500));
    drop(held);
    for waiter in waiters {
        waiter.join().unwrap();
    }
}
