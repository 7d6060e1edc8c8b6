// Loads what bpf2go generated from bpf/counter.c, and runs it on three packets.
package main

import (
	"fmt"
	"log"
)

func main() {
	var objects counterObjects
	check(loadCounterObjects(&objects, nil))
	var verdict uint32
	for i := 0; i < 3; i++ {
		var err error
		verdict, _, err = objects.Count.Test(make([]byte, 64))
		check(err)
	}
	var totals counterTotals
	check(objects.Totals.Lookup(uint32(0), &totals))
	fmt.Printf("verdict %d, %d packets, %d bytes\n", verdict, totals.Packets, totals.Bytes)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
