/* Absolute symbols whose addresses are SMPI's MPI_BOTTOM and MPI_IN_PLACE; see handles.h. */
  .globl smpi_leaks_bottom
  .type smpi_leaks_bottom, %object
  .set smpi_leaks_bottom, -111

  .globl smpi_leaks_in_place
  .type smpi_leaks_in_place, %object
  .set smpi_leaks_in_place, -222

  .section .note.GNU-stack, "", %progbits
