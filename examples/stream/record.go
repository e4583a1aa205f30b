package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/h5filter/h5go/h5filter"
	"github.com/h5filter/h5go/h5filter/bitshuffle"
	"github.com/h5filter/h5go/h5filter/h5io"
)

// framesPerFlush is how far behind a follower may be, and the most that a kill loses.
const framesPerFlush = 10

// A timestamp is one row of the table beside the frames.
type timestamp struct {
	Frame   int64   `h5:"frame"`
	Seconds float64 `h5:"time"`
}

func record(ctx context.Context, path string) (err error) {
	file, err := h5io.Create(path, h5io.SWMR())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	start := time.Now()
	images, times, err := layOut(file, start)
	if err != nil {
		return err
	}
	if err := file.StartSWMR(); err != nil {
		return err
	}

	var report h5io.Report
	imageAppender, err := h5io.NewAppender[uint16](ctx, images, h5io.WithReport(&report))
	if err != nil {
		return err
	}
	timeAppender, err := h5io.NewAppender[timestamp](ctx, times)
	if err != nil {
		return err
	}
	frame := make([]uint16, height*width)
	for number := range frames {
		expose(frame, number)
		stamp := timestamp{Frame: int64(number), Seconds: time.Since(start).Seconds()}
		err := errors.Join(imageAppender.Append(frame), timeAppender.Append([]timestamp{stamp}))
		if err == nil && (number+1)%framesPerFlush == 0 {
			err = file.Flush()
		}
		if err != nil {
			return err
		}
	}
	if err := imageAppender.Close(); err != nil {
		return err
	}
	fmt.Printf("appended %v: %d bytes stored as %d\n", images.Shape(), report.RawBytes, report.StoredBytes)
	return nil
}

// layOut creates all that the file will hold, since a live file takes no new objects.
// Closing the file closes them.
func layOut(file *h5io.File, start time.Time) (images, times *h5io.Dataset, err error) {
	entry, err := h5io.CreateGroup(file, "entry")
	if err != nil {
		return nil, nil, err
	}
	data, err := h5io.CreateGroup(entry, "data")
	if err != nil {
		return nil, nil, err
	}
	images, err = h5io.CreateDataset[uint16](data, "frames", h5io.Layout{
		Shape:    []int{0, height, width},
		MaxShape: []int{h5io.Unlimited, height, width},
		Chunk:    []int{1, height, width},
		Stages:   []h5filter.Stage{bitshuffle.Options{}.Stage()},
	})
	if err != nil {
		return nil, nil, err
	}
	times, err = h5io.CreateDataset[timestamp](data, "timestamps", h5io.Layout{
		Shape:    []int{0},
		MaxShape: []int{h5io.Unlimited},
	})
	if err != nil {
		return nil, nil, err
	}
	return images, times, errors.Join(
		h5io.SetAttr(file, "default", "entry"),
		h5io.SetAttr(entry, "NX_class", "NXentry"),
		h5io.SetAttr(entry, "default", "data"),
		h5io.SetAttr(data, "NX_class", "NXdata"),
		h5io.SetAttr(data, "signal", "frames"),
		h5io.SetAttr(images, "units", "counts"),
		h5io.SetAttr(times, "units", "s"),
		h5io.SetAttr(times, "start", start.Format(time.RFC3339Nano)),
	)
}
