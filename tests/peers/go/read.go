package main

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"runtime"
	"runtime/metrics"

	gomysql "github.com/go-mysql-org/go-mysql/replication"
	"vitess.io/vitess/go/mysql"
)

const headerBytes = 19

// eachEvent gives every event a buffer of its own, as a connection to a server does.
func eachEvent(path string, visit func(mysql.BinlogEvent)) {
	input := bufio.NewReaderSize(must(os.Open(path)), 1<<16)
	must(input.Discard(4))
	for {
		header, err := input.Peek(headerBytes)
		if err == io.EOF {
			return
		}
		event := make([]byte, binary.LittleEndian.Uint32(header[9:]))
		must(io.ReadFull(input, event))
		visit(mysql.NewMysql56BinlogEvent(event))
	}
}

type rowCounter struct {
	format     mysql.BinlogFormat
	tables     map[uint64]*mysql.TableMap
	rows       int
	afterEvent func()
}

func (counter *rowCounter) count(event mysql.BinlogEvent) {
	switch format := counter.format; {
	case event.IsTableMap():
		counter.tables[event.TableID(format)] = must(event.TableMap(format))
	case event.IsWriteRows() || event.IsUpdateRows() || event.IsDeleteRows():
		counter.rows += len(must(event.Rows(format, counter.tables[event.TableID(format)])).Rows)
	case event.IsTransactionPayload():
		payload := must(event.TransactionPayload(format))
		defer payload.Close()
		for inner, err := payload.GetNextEvent(); err != io.EOF; inner, err = payload.GetNextEvent() {
			counter.count(must(inner, err))
		}
	}
	counter.afterEvent()
}

func readWithVitess(path string, afterEvent func()) int {
	counter := rowCounter{tables: map[uint64]*mysql.TableMap{}, afterEvent: afterEvent}
	eachEvent(path, func(event mysql.BinlogEvent) {
		if event.IsFormatDescription() {
			counter.format = must(event.Format())
			return
		}
		stripped, _, err := event.StripChecksum(counter.format)
		counter.count(must(stripped, err))
	})
	return counter.rows
}

func countWithVitess(path string) int {
	return readWithVitess(path, func() {})
}

// peakHeap gives the most bytes that heap objects take, above those before the reading. Garbage counts.
func peakHeap(path string, threshold uint64) uint64 {
	mysql.ZstdInMemoryDecompressorMaxSize = threshold
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	heap := func() uint64 {
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	before := heap()
	peak := before
	readWithVitess(path, func() { peak = max(peak, heap()) })
	return peak - before
}

func countWithGoMysql(path string) (rows int) {
	var count func(event *gomysql.BinlogEvent) error
	count = func(event *gomysql.BinlogEvent) error {
		switch data := event.Event.(type) {
		case *gomysql.RowsEvent:
			if data.Type() == gomysql.EnumRowsEventTypeUpdate {
				rows += len(data.Rows) / 2
			} else {
				rows += len(data.Rows)
			}
		case *gomysql.TransactionPayloadEvent:
			for _, inner := range data.Events {
				check(count(inner))
			}
		}
		return nil
	}
	input := bufio.NewReaderSize(must(os.Open(path)), 1<<16)
	must(input.Discard(4))
	check(gomysql.NewBinlogParser().ParseReader(input, count))
	return rows
}
