// Works for 0.3 s amid preemptions and faults, and ends by Go's own system call: with the status
// of its argument from many goroutines at once, or else by returning.
package main

// #include <time.h>
import "C"
import (
	"os"
	"runtime"
	"strconv"
)

var nowhere *int
var sum int

func fault() {
	defer func() { recover() }()
	sum += *nowhere
}

func main() {
	go func() {
		for {
		}
	}()
	for C.clock() < 300000 {
		fault()
		runtime.GC()
	}
	if len(os.Args) > 1 {
		status, _ := strconv.Atoi(os.Args[1])
		for i := 0; i < 4; i++ {
			go os.Exit(status)
		}
		select {}
	}
}
