/** What the HTTP adapters share. It is not exported, and refers to no server. */
package dev.parley.limit.serving;
