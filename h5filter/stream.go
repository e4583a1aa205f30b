package h5filter

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/h5filter/h5go/internal/codec"
)

// EncodeWith makes an Encode of a stream codec, such as compress/gzip. For each
// chunk it calls newWriter, writes the chunk and closes the writer. Output past
// [Chunk.Limit] is [ErrTooLarge].
//
// The writer sees only Go memory, so it is safe to keep it in a pool.
func EncodeWith(newWriter func(w io.Writer, params []uint32) (io.WriteCloser, error)) Func {
	return func(c *Chunk) ([]byte, error) {
		sink := &limitedSink{limit: c.Limit()}
		writer, err := newWriter(sink, c.Params)
		if err != nil {
			return nil, err
		}
		err = writeAndClose(writer, bytes.Clone(c.Data))
		if sink.err != nil { // the codec may have dropped or reworded it
			return nil, sink.err
		}
		if err != nil {
			return nil, err
		}
		return sink.data.Bytes(), nil
	}
}

func writeAndClose(writer io.WriteCloser, data []byte) (err error) {
	defer func() {
		closeErr := writer.Close()
		if err == nil {
			err = closeErr
		}
	}()
	n, err := writer.Write(data)
	if err == nil && n < len(data) {
		return io.ErrShortWrite
	}
	return err
}

// A limitedSink collects up to limit bytes.
type limitedSink struct {
	data  bytes.Buffer
	limit int
	err   error
}

func (s *limitedSink) Write(p []byte) (int, error) {
	total := s.data.Len() + len(p)
	if s.err == nil && total > s.limit {
		s.err = codec.TooLarge(uint64(total), s.limit)
	}
	if s.err != nil {
		return 0, s.err
	}
	return s.data.Write(p)
}

// DecodeWith makes a Decode of a stream codec. For each chunk it calls newReader,
// reads to the end, and calls the reader's Close method if it has one. It stops
// with [ErrTooLarge] at [Chunk.Limit]. That does not bound what the codec
// allocates for itself, so set the codec's own limits if it has any.
//
// An error that comes once the codec has read from the chunk is [ErrCorrupt],
// unless it wraps [ErrUnsupported] or [ErrTooLarge]. The reader sees only Go
// memory, so it is safe to keep it in a pool.
func DecodeWith(newReader func(r io.Reader, params []uint32) (io.Reader, error)) Func {
	return func(c *Chunk) ([]byte, error) {
		source := bytes.NewReader(bytes.Clone(c.Data))
		reader, err := newReader(source, c.Params)
		if err != nil && source.Len() == len(c.Data) {
			return nil, err // it is about the parameters, or a missing key
		}
		if err != nil {
			return nil, blameChunk(err)
		}
		guess := c.Expected()
		if guess == 0 {
			const usualRatio = 3
			guess = usualRatio * len(c.Data)
		}
		data, err := readAndClose(reader, guess, c.Limit())
		if err != nil {
			return nil, blameChunk(err)
		}
		return data, nil
	}
}

func blameChunk(err error) error {
	if errors.Is(err, ErrCorrupt) || errors.Is(err, ErrUnsupported) || errors.Is(err, ErrTooLarge) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrCorrupt, err)
}

// readAndClose reads up to limit bytes, starting with room for guess.
func readAndClose(reader io.Reader, guess, limit int) (data []byte, err error) {
	defer func() {
		closeErr := closeReader(reader)
		if err == nil {
			err = closeErr
		}
	}()
	// One spare byte shows whether the stream ends where the room does.
	data = make([]byte, 0, min(guess, limit)+1)
	const patience = 100 // reads in a row that give nothing, as in package bufio
	for idle := 0; idle < patience; idle++ {
		if len(data) == cap(data) {
			larger := make([]byte, 0, min(2*len(data), limit)+1)
			data = append(larger, data...)
		}
		n, err := reader.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case len(data) > limit:
			return nil, codec.TooLarge(uint64(len(data)), limit)
		case err == io.EOF:
			return data, nil
		case err != nil:
			return nil, err
		case n > 0:
			idle = 0
		}
	}
	return nil, io.ErrNoProgress
}

func closeReader(reader io.Reader) error {
	switch closer := reader.(type) {
	case io.Closer:
		return closer.Close()
	case interface{ Close() }: // as klauspost/compress's Zstandard decoder has
		closer.Close()
	}
	return nil
}
