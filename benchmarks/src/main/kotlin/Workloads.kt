package dev.parley.benchmarks.channels

import dev.parley.benchmarks.channels.Ledger.Tally
import dev.parley.benchmarks.channels.Row.Shape
import dev.parley.benchmarks.channels.Row.Style
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.selects.onTimeout
import kotlinx.coroutines.selects.select

/** The workloads of JavaWorkloads, shape for shape, as coroutines on `Dispatchers.Default`. */
class KotlinWorkloads : Workloads {
    override fun play(row: Row, turns: Int, ledger: Ledger) =
        runBlocking(Dispatchers.Default) { Coroutines(this, row, turns, ledger).start() }
}

private class Request(val message: Any, val reply: Channel<Any>)

private class Coroutines(val scope: CoroutineScope, val row: Row, val turns: Int, val ledger: Ledger) {
    fun start() =
        when (row.shape) {
            Shape.STREAM, Shape.PAIRS -> channels(row.count, row.size).forEach(::pair)
            Shape.MPMC -> Channel<Any>(row.size).let { channel -> repeat(row.count) { pair(channel) } }
            Shape.PINGPONG -> pingpong()
            Shape.CHAIN -> chain()
            Shape.SELECT -> dense()
            Shape.SPARSE -> sparse()
            Shape.SCATTER -> scatter()
            Shape.TIMED -> timed()
            Shape.MANAGER -> manager()
        }

    fun party(body: suspend (Tally) -> Unit) {
        scope.launch { ledger.open().use { body(it) } }
    }

    fun channels(count: Int, capacity: Int) = List(count) { Channel<Any>(capacity) }

    fun produce(channel: Channel<Any>) = party { tally -> repeat(turns) { channel.send(tally.next()) } }

    fun consume(channel: Channel<Any>) = party { tally -> repeat(turns) { tally.take(channel.receive()) } }

    fun relay(from: Channel<Any>, to: Channel<Any>) = party { tally ->
        repeat(turns) {
            tally.take(from.receive())
            to.send(tally.next())
        }
    }

    fun pair(channel: Channel<Any>) {
        produce(channel)
        consume(channel)
    }

    fun pingpong() {
        val (ping, pong) = channels(2, row.size)
        relay(ping, pong)
        party { tally ->
            repeat(turns) {
                ping.send(tally.next())
                tally.take(pong.receive())
            }
        }
    }

    fun chain() {
        val links = channels(row.count, row.size)
        produce(links.first())
        links.zipWithNext(::relay)
        consume(links.last())
    }

    fun dense() {
        val channels = channels(row.size, 0)
        channels.forEach(::produce)
        choose(channels, turns * channels.size)
    }

    fun sparse() {
        val channels = channels(row.size, 0)
        party { tally -> repeat(turns) { channels[it % channels.size].send(tally.next()) } }
        choose(channels, turns)
    }

    fun choose(channels: List<Channel<Any>>, messages: Int) = party { tally ->
        val left = IntArray(channels.size) { turns }
        val style = row.style
        repeat(messages) {
            val message = select {
                channels.forEachIndexed { i, channel ->
                    if (style == Style.PLAIN || style == Style.FRESH) {
                        channel.onReceive { it }
                    } else if (style == Style.WRAP || left[i] > 0) {
                        channel.onReceive { it.also { left[i]-- } }
                    }
                }
            }
            tally.take(message)
        }
    }

    fun scatter() {
        val channels = channels(row.size, 0)
        channels.forEach { channel -> party { tally -> for (message in channel) tally.take(message) } }
        party { tally ->
            repeat(turns) {
                val message = tally.next()
                select { channels.forEach { it.onSend(message) {} } }
            }
            channels.forEach { it.close() }
        }
    }

    // Not withTimeout, which can drop a message that was already taken.
    @OptIn(ExperimentalCoroutinesApi::class)
    fun timed() {
        val channel = Channel<Any>(row.size)
        produce(channel)
        party { tally ->
            repeat(turns) {
                select {
                    channel.onReceive { tally.take(it) }
                    onTimeout(10_000) { error("timed out") }
                }
            }
        }
    }

    fun manager() {
        val inboxes = List(2) { Channel<Request>(row.size) }
        party { tally ->
            val (first, second) = inboxes
            repeat(turns * row.count) {
                val request = select {
                    first.onReceive { it }
                    second.onReceive { it }
                }
                tally.take(request.message)
                request.reply.send(tally.next())
            }
        }
        repeat(row.count) { client ->
            party { tally ->
                repeat(turns) {
                    val reply = Channel<Any>(1)
                    inboxes[client % 2].send(Request(tally.next(), reply))
                    tally.take(reply.receive())
                }
            }
        }
    }
}
