// Series prints the values of one grid point of a netCDF-4 variable, over time.
//
//	go run ./examples/series FILE VARIABLE LATITUDE LONGITUDE
//
// The variable's dimensions must be time, lat and lon, in that order. It is
// unpacked as the CF conventions say: see the type packing.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"strconv"

	"github.com/h5filter/h5go/h5filter"
	_ "github.com/h5filter/h5go/h5filter/all"
	"github.com/h5filter/h5go/h5filter/h5io"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: series FILE VARIABLE LATITUDE LONGITUDE")
	}
	latitude, latitudeErr := strconv.ParseFloat(os.Args[3], 64)
	longitude, longitudeErr := strconv.ParseFloat(os.Args[4], 64)
	if err := errors.Join(latitudeErr, longitudeErr); err != nil {
		log.Fatal(err)
	}
	if err := printSeries(context.Background(), os.Stdout, os.Args[1], os.Args[2], latitude, longitude); err != nil {
		log.Fatal(err)
	}
}

func printSeries(ctx context.Context, w io.Writer, path, name string, latitude, longitude float64) error {
	file, err := h5io.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() // which closes its datasets too

	times, timeErr := readAxis(ctx, file, "time")
	latitudes, latitudeErr := readAxis(ctx, file, "lat")
	longitudes, longitudeErr := readAxis(ctx, file, "lon")
	if err := errors.Join(timeErr, latitudeErr, longitudeErr); err != nil {
		return err
	}
	row, column := latitudes.nearest(latitude), longitudes.nearest(longitude)
	if row < 0 || column < 0 {
		return fmt.Errorf("the grid has no point near %v, %v", latitude, longitude)
	}

	ds, err := h5io.OpenDataset(file, name)
	if err != nil {
		return err
	}
	steps := len(times.values)
	series, err := read(ctx, ds, steps, h5io.Region([]int{0, row, column}, []int{steps, 1, 1}))
	if err != nil {
		return err
	}

	fmt.Fprintf(w, "%q at %.4f, %.4f\n", name, latitudes.values[row], longitudes.values[column])
	fmt.Fprintf(w, "%q\t%q\n", times.units, series.units)
	for i, value := range series.values {
		text := fmt.Sprintf("%.7g", value)
		if math.IsNaN(value) {
			text = "missing"
		}
		fmt.Fprintf(w, "%.15g\t%s\n", times.values[i], text)
	}
	return nil
}

// A quantity is unpacked values with their units. A missing value is NaN.
type quantity struct {
	values []float64
	units  string
}

// nearest returns the index of the value nearest to wanted, or -1.
func (q quantity) nearest(wanted float64) int {
	best, bestDistance := -1, math.Inf(1)
	for i, value := range q.values {
		distance := math.Abs(value - wanted)
		if distance < bestDistance {
			best, bestDistance = i, distance
		}
	}
	return best
}

func readAxis(ctx context.Context, file *h5io.File, name string) (quantity, error) {
	ds, err := h5io.OpenDataset(file, name)
	if err != nil {
		return quantity{}, err
	}
	shape := ds.Shape()
	if len(shape) != 1 {
		return quantity{}, fmt.Errorf("the axis %q has the shape %v", name, shape)
	}
	// Times are often int64, of which a float64 holds only the first 2^53.
	return read(ctx, ds, shape[0], h5io.AllowLoss())
}

// packing is how a variable's numbers are stored. One that equals fill is
// missing, and any other stands for number*scale + offset.
type packing struct{ fill, scale, offset float64 }

// read reads count numbers of any type, and unpacks them.
func read(ctx context.Context, ds *h5io.Dataset, count int, option h5io.Option) (quantity, error) {
	q := quantity{values: make([]float64, count)}
	p := packing{fill: math.NaN(), scale: 1}
	err := errors.Join(
		h5io.Read(ctx, ds, q.values, option),
		optional(ds, "units", &q.units),
		optional(ds, "_FillValue", &p.fill),
		optional(ds, "scale_factor", &p.scale),
		optional(ds, "add_offset", &p.offset),
	)
	if err != nil {
		return quantity{}, err
	}
	for i, number := range q.values {
		q.values[i] = number*p.scale + p.offset
		if number == p.fill {
			q.values[i] = math.NaN()
		}
	}
	return q, nil
}

// optional sets *value to an attribute, if the object has it.
func optional[T any](object h5filter.Handle, name string, value *T) error {
	found, err := h5io.Attr[T](object, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	*value = found
	return err
}
