// Command peers runs Vitess and go-mysql on a log or between two servers, for comparisons with binlogscope.
package main

import (
	"fmt"
	"os"
	"strconv"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func main() {
	args := os.Args[2:]
	switch os.Args[1] {
	case "vitess":
		fmt.Println(countWithVitess(args[0]))
	case "go-mysql":
		fmt.Println(countWithGoMysql(args[0]))
	case "heap":
		fmt.Println(peakHeap(args[0], must(strconv.ParseUint(args[1], 10, 64))))
	case "play":
		play(args[0], args[1], args[2], args[3] == "batched", must(strconv.Atoi(args[4])))
	default:
		check(fmt.Errorf("no command %s", os.Args[1]))
	}
}
