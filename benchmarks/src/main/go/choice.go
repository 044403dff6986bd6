package main

import "reflect"

// A select statement has a fixed width. The table's usual widths are written out, as they would be
// in a program that knew them; the others take reflect.Select, which is slower.
type choice struct {
	channels []chan message
	cases    []reflect.SelectCase
}

func newChoice(channels []chan message, direction reflect.SelectDir) choice {
	cases := make([]reflect.SelectCase, len(channels))
	for i, channel := range channels {
		cases[i] = reflect.SelectCase{Dir: direction, Chan: reflect.ValueOf(channel)}
	}
	return choice{append([]chan message(nil), channels...), cases}
}

// Go's guard: a nil channel is never ready.
func (c choice) disable(branch int) {
	c.channels[branch] = nil
	c.cases[branch].Chan = reflect.Value{}
}

func (c choice) receive() (int, message) {
	switch len(c.channels) {
	case 2:
		return receive2(c.channels)
	case 16:
		return receive16(c.channels)
	}
	branch, value, _ := reflect.Select(c.cases)
	return branch, value.Interface().(message)
}

func (c choice) send(m message) {
	if len(c.channels) == 16 {
		send16(c.channels, m)
		return
	}
	value := reflect.ValueOf(m)
	for i := range c.cases {
		c.cases[i].Send = value
	}
	reflect.Select(c.cases)
}

func receive2(c []chan message) (int, message) {
	select {
	case m := <-c[0]:
		return 0, m
	case m := <-c[1]:
		return 1, m
	}
}

func receive16(c []chan message) (int, message) {
	select {
	case m := <-c[0]:
		return 0, m
	case m := <-c[1]:
		return 1, m
	case m := <-c[2]:
		return 2, m
	case m := <-c[3]:
		return 3, m
	case m := <-c[4]:
		return 4, m
	case m := <-c[5]:
		return 5, m
	case m := <-c[6]:
		return 6, m
	case m := <-c[7]:
		return 7, m
	case m := <-c[8]:
		return 8, m
	case m := <-c[9]:
		return 9, m
	case m := <-c[10]:
		return 10, m
	case m := <-c[11]:
		return 11, m
	case m := <-c[12]:
		return 12, m
	case m := <-c[13]:
		return 13, m
	case m := <-c[14]:
		return 14, m
	case m := <-c[15]:
		return 15, m
	}
}

func send16(c []chan message, m message) {
	select {
	case c[0] <- m:
	case c[1] <- m:
	case c[2] <- m:
	case c[3] <- m:
	case c[4] <- m:
	case c[5] <- m:
	case c[6] <- m:
	case c[7] <- m:
	case c[8] <- m:
	case c[9] <- m:
	case c[10] <- m:
	case c[11] <- m:
	case c[12] <- m:
	case c[13] <- m:
	case c[14] <- m:
	case c[15] <- m:
	}
}
