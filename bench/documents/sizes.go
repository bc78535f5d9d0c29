package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/xuri/excelize/v2"

	"semantic-browser/bench/harness"
	"semantic-browser/internal/browse/document/pdf/pdftest"
)

func compareSizes() error {
	fmt.Println("\n| File | CPU s | × a tenth of it | Peak MiB | × a tenth of it |\n| --- | ---: | ---: | ---: | ---: |")
	for _, kind := range []struct {
		name, unit string
		size       int
		write      func(size int) ([]byte, error)
	}{{"report.pdf", "pages", 500, report}, {"ledger.xlsx", "rows", 100_000, ledger}} {
		smallCPU, smallPeak, err1 := cost(kind.name, kind.write, kind.size/10)
		cpu, peak, err2 := cost(kind.name, kind.write, kind.size)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		fmt.Printf("| %s, %d %s | %.1f | %.1f | %d | %.1f |\n", kind.name, kind.size, kind.unit,
			cpu.Seconds(), cpu.Seconds()/smallCPU.Seconds(), peak>>20, float64(peak)/float64(smallPeak))
	}
	return nil
}

// cost has a new server read one file.
func cost(name string, write func(size int) ([]byte, error), size int) (cpu time.Duration, peak int, err error) {
	file, err := write(size)
	if err != nil {
		return 0, 0, err
	}
	server, err := harness.StartServer(*binary)
	if err != nil {
		return 0, 0, err
	}
	cpu, err1 := harness.CPUOf(server.PID(), func() error { return server.Upload(name, file) })
	peak, err2 := harness.PeakMemory(server.PID())
	return cpu, peak, errors.Join(err1, err2, server.Close())
}

// report has a heading, prose and a ruled table on each page.
func report(pages int) ([]byte, error) {
	contents := make([]string, pages)
	for i := range contents {
		line := fmt.Sprintf("The river at gauge %d rose in March, and its keepers sent their figures to the archive.", i)
		rows := []string{"Month|Level|Flow"}
		for month := 1; month <= 12; month++ {
			rows = append(rows, fmt.Sprintf("%d|%d|%d", month, i+month, i*month))
		}
		contents[i] = pdftest.Bold(16, 72, 120, fmt.Sprint("Gauge ", i)) + pdftest.Lines(72, 150, slices.Repeat([]string{line}, 20)...) +
			pdftest.Cells(72, 420, 120, rows...) + pdftest.Grid(72, 420, 120, 3, len(rows))
	}
	return pdftest.Of(contents...), nil
}

func ledger(rows int) ([]byte, error) {
	book := excelize.NewFile()
	defer book.Close()
	for row := 1; row <= rows; row++ {
		cells := []any{fmt.Sprint("Order ", row), "Bergen", row % 12, float64(row) / 4, time.Date(2020, 1, row%2000, 0, 0, 0, 0, time.UTC)}
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &cells); err != nil {
			return nil, err
		}
	}
	file, err := book.WriteToBuffer()
	return file.Bytes(), err
}
