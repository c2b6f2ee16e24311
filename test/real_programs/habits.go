// Preemption, a recovered fault, signals and a child, in a Go program that links libc.
package main

// static int twice(int n) { return 2 * n; }
import "C"

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

func fault(pointer *int) (recovered bool) {
	defer func() { recovered = recover() != nil }()
	return *pointer == 0
}

func main() {
	for i := 0; i < 3; i++ {
		go func() {
			for {
			}
		}()
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR2)
	// Go exits by a raw system call, so the run has to outlast the first checkpoint.
	for round := 0; round < 10; round++ {
		time.Sleep(70 * time.Millisecond)
		runtime.GC()
		syscall.Kill(os.Getpid(), syscall.SIGUSR2)
		fmt.Println(<-signals, fault(nil), C.twice(21))
	}
	fmt.Println(exec.Command("sh", "-c", "exit 7").Run())
}
