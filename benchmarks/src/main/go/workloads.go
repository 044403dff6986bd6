package main

import (
	"log"
	"reflect"
	"time"
)

// The workloads of JavaWorkloads, shape for shape.
func (r *round) start() {
	switch *shape {
	case "STREAM", "PAIRS":
		for _, channel := range channels(*count, *size) {
			r.pair(channel)
		}
	case "MPMC":
		channel := make(chan message, *size)
		for range *count {
			r.pair(channel)
		}
	case "PINGPONG":
		r.pingpong()
	case "CHAIN":
		r.chain()
	case "SELECT":
		r.dense()
	case "SPARSE":
		r.sparse()
	case "SCATTER":
		r.scatter()
	case "TIMED":
		r.timed()
	case "MANAGER":
		r.manager()
	default:
		log.Fatalf("unknown shape %s", *shape)
	}
}

func channels(count, capacity int) []chan message {
	made := make([]chan message, count)
	for i := range made {
		made[i] = make(chan message, capacity)
	}
	return made
}

// Starts a party that takes this step once a turn.
func (r *round) repeat(step func(*tally)) {
	r.party(func(t *tally) {
		for range r.turns {
			step(t)
		}
	})
}

func (r *round) produce(channel chan message) {
	r.repeat(func(t *tally) { channel <- t.next() })
}

func (r *round) consume(channel chan message) {
	r.repeat(func(t *tally) { t.take(<-channel) })
}

func (r *round) relay(in, out chan message) {
	r.repeat(func(t *tally) {
		t.take(<-in)
		out <- t.next()
	})
}

func (r *round) pair(channel chan message) {
	r.produce(channel)
	r.consume(channel)
}

func (r *round) pingpong() {
	ping, pong := make(chan message, *size), make(chan message, *size)
	r.relay(ping, pong)
	r.repeat(func(t *tally) {
		ping <- t.next()
		t.take(<-pong)
	})
}

func (r *round) chain() {
	links := channels(*count, *size)
	r.produce(links[0])
	for i := 1; i < len(links); i++ {
		r.relay(links[i-1], links[i])
	}
	r.consume(links[len(links)-1])
}

func (r *round) dense() {
	all := channels(*size, 0)
	for _, channel := range all {
		r.produce(channel)
	}
	r.choose(all, r.turns*len(all))
}

func (r *round) sparse() {
	all := channels(*size, 0)
	r.repeat(func(t *tally) { all[int(t.sent)%len(all)] <- t.next() })
	r.choose(all, r.turns)
}

func (r *round) choose(all []chan message, messages int) {
	r.party(func(t *tally) {
		receives, won, guarded := newChoice(all, reflect.SelectRecv), make([]int, len(all)), *style == "GUARD"
		for range messages {
			branch, m := receives.receive()
			t.take(m)
			if won[branch]++; guarded && won[branch] == r.turns {
				receives.disable(branch)
			}
		}
	})
}

func (r *round) scatter() {
	all := channels(*size, 0)
	for _, channel := range all {
		r.party(func(t *tally) {
			for m := range channel {
				t.take(m)
			}
		})
	}
	r.party(func(t *tally) {
		sends := newChoice(all, reflect.SelectSend)
		for range r.turns {
			sends.send(t.next())
		}
		for _, channel := range all {
			close(channel)
		}
	})
}

func (r *round) timed() {
	channel := make(chan message, *size)
	r.produce(channel)
	r.repeat(func(t *tally) {
		select {
		case m := <-channel:
			t.take(m)
		case <-time.After(10 * time.Second):
			log.Fatal("timed out")
		}
	})
}

type request struct {
	message message
	reply   chan message
}

func (r *round) manager() {
	inboxes := [2]chan request{make(chan request, *size), make(chan request, *size)}
	r.party(func(t *tally) {
		for range r.turns * *count {
			var next request
			select {
			case next = <-inboxes[0]:
			case next = <-inboxes[1]:
			}
			t.take(next.message)
			next.reply <- t.next()
		}
	})
	for client := range *count {
		r.repeat(func(t *tally) {
			reply := make(chan message, 1)
			inboxes[client%2] <- request{t.next(), reply}
			t.take(<-reply)
		})
	}
}
