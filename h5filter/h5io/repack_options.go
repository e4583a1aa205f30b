package h5io

// repackOptions holds the options that only Repack reads.
type repackOptions struct{}
