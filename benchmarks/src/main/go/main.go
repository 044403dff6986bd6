// Measures one row as ChannelBenchmark and Ledger do, and prints the CPU nanoseconds per message,
// the p99 hand-off latency, and then each round's nanoseconds per message.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	sampleEvery = 61
	mostGrowth  = 4
)

var (
	shape       = flag.String("shape", "STREAM", "who sends to whom")
	size        = flag.Int("size", 0, "capacity, or width of the choice")
	count       = flag.Int("count", 1, "producers, pairs, stages or clients")
	style       = flag.String("style", "PLAIN", "how the choice is written")
	roundLength = flag.Duration("round", 100*time.Millisecond, "length of a round")
	warmups     = flag.Int("warmups", 2, "round lengths to discard")
	rounds      = flag.Int("rounds", 5, "rounds to measure")
	version     = flag.Bool("version", false, "print Go's version")

	epoch     = time.Now()
	latencies [1 << 17]time.Duration // a ring; a writer claims its slot from sampled
	sampled   atomic.Int64
	parties   atomic.Int64
)

type message struct {
	value  int64
	sentAt time.Duration
}

// One party's account, confined to it. The padding keeps two of them off one cache line.
type tally struct {
	value, sent, received, balance int64
	_                              [64]byte
}

func (t *tally) next() message {
	t.sent++
	t.value++
	t.balance += t.value
	if t.value < sampleEvery {
		return message{value: t.value}
	}
	t.value = 0
	return message{sampleEvery, time.Since(epoch)}
}

func (t *tally) take(m message) {
	t.received++
	t.balance -= m.value
	if m.value == sampleEvery {
		latency := time.Since(epoch) - m.sentAt
		latencies[(sampled.Add(1)-1)%int64(len(latencies))] = latency
	}
}

type round struct {
	turns                   int
	running                 sync.WaitGroup
	sent, received, balance atomic.Int64
}

func (r *round) party(body func(*tally)) {
	r.running.Add(1)
	go func() {
		defer r.running.Done()
		t := tally{value: parties.Add(1) % sampleEvery}
		body(&t)
		r.sent.Add(t.sent)
		r.received.Add(t.received)
		r.balance.Add(t.balance)
	}()
}

// Plays a round, sizes the next from it, and returns its messages and its nanoseconds.
func play(turns *float64) (messages, nanos float64) {
	r := round{turns: int(*turns)}
	start := time.Now()
	r.start()
	r.running.Wait()
	nanos = float64(time.Since(start))
	*turns = max(1, *turns*min(mostGrowth, float64(*roundLength)/nanos))

	sent, received, balance := r.sent.Load(), r.received.Load(), r.balance.Load()
	if received == 0 || received != sent || balance != 0 {
		log.Fatalf("%d messages were sent and %d arrived; their sums differ by %d", sent, received, balance)
	}
	if *shape == "MANAGER" {
		received /= 2
	}
	return float64(received), nanos
}

func cpuNanos() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return float64(usage.Utime.Nano() + usage.Stime.Nano())
}

func p99Nanos() int64 {
	sorted := latencies[:min(int(sampled.Load()), len(latencies))]
	if len(sorted) == 0 {
		return 0
	}
	slices.Sort(sorted)
	return int64(sorted[len(sorted)*99/100])
}

func main() {
	flag.Parse()
	if *version {
		fmt.Println(runtime.Version())
		return
	}
	turns := 1.0
	for time.Since(epoch) < time.Duration(*warmups)**roundLength {
		play(&turns)
	}
	sampled.Store(0)
	var perMessage []any
	total, cpuBefore := 0.0, cpuNanos()
	for range *rounds {
		messages, nanos := play(&turns)
		total += messages
		perMessage = append(perMessage, nanos/messages)
	}
	fmt.Print((cpuNanos()-cpuBefore)/total, p99Nanos(), " ")
	fmt.Println(perMessage...)
}
