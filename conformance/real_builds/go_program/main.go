// Loads what bpf2go generated from bpf/counter.c, and runs it on three packets.
package main

import (
	"fmt"
	"log"

	"github.com/cilium/ebpf"
)

func main() {
	spec, err := loadCounter()
	check(err)
	// Debian 12's loader cannot read a current kernel's BTF, so it relocates against the object's.
	options := ebpf.CollectionOptions{Programs: ebpf.ProgramOptions{KernelTypes: spec.Types}}
	var objects counterObjects
	check(spec.LoadAndAssign(&objects, &options))
	var verdict uint32
	for i := 0; i < 3; i++ {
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
