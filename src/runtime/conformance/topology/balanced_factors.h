/* Factors a number of ranks into the extents of a grid, for MPI_Dims_create.
 *
 * A depth-first search visits the non-increasing sequences of divisors in lexicographic order. It abandons a prefix if
 * the geometric mean of the remaining factors shows that no completion is better than the best sequence so far. */
#ifndef SMPI_LEAKS_TOPOLOGY_BALANCED_FACTORS_H
#define SMPI_LEAKS_TOPOLOGY_BALANCED_FACTORS_H

/* Stores the `count` non-increasing factors of `product` whose largest and smallest differ least. Of several such
 * sequences, it selects the one with the largest last factor, then second to last, and so on, as MPICH does. `product`
 * and `count` are positive. */
void balanced_factors_compute(int product, int count, int* factors);

#endif
