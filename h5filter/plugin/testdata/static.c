/* Reads the dataset argv[2] of the file argv[1], and exits with 3 if it cannot. */
#include <hdf5.h>

int main(int argc, char **argv) {
    static int data[4096];
    if (argc != 3) return 2;
    hid_t dataset = H5Dopen2(H5Fopen(argv[1], H5F_ACC_RDONLY, H5P_DEFAULT), argv[2], H5P_DEFAULT);
    return H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) < 0 ? 3 : 0;
}
