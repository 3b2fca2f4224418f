"""Datatypes of ints, with the array elements that each covers.

Several lanes of one layout interleave in an array, each offset by one block. One more lane is an unused gap.
"""

import dataclasses

EAGER_CELLS = 65536 // 4  # SMPI copies a smaller message when it is posted, and does not wait for its receiver


@dataclasses.dataclass(frozen=True)
class Layout:
    displacements: list  # of the blocks
    length: int  # of a block
    lanes: int
    creation: str  # C statements that set `type`; empty for plain ints
    count: int = 1

    def format_message(self, array, lane):
        return f"{array} + {lane * self.length}, {self.count}, {'type' if self.creation else 'MPI_INT'}"

    def count_cells(self):
        return max(self.displacements) + (self.lanes + 1) * self.length

    def choose_cell(self, random, lane):
        edges = [0, self.length - 1, random.randrange(self.length)]
        return random.choice(self.displacements) + lane * self.length + random.choice(edges)

    def format_block_loop(self, statement):
        """A loop over all blocks, in which `offset` is the first cell of one and `lane` its lane."""
        return (
            f"for (int block = 0; block < {len(self.displacements)}; block++)\n"
            f"  for (int lane = 0, offset = displacements[block]; lane < {self.lanes}; "
            f"lane++, offset += {self.length})\n"
            f"    {statement}"
        )


def format_array(c_type, values):
    return f"({c_type}[]){{{', '.join(map(str, values))}}}"


def choose_plain(random, lanes):
    length = random.choice([1, 2, 7, 100, 1000, EAGER_CELLS - 1, EAGER_CELLS, 30000])
    return Layout([0], length, lanes, "", length)


def choose_derived(random, lanes):
    blocks, length = random.randint(2, 6), random.choice([1, 1, 2, 3, 40, 5000])
    pitch = (lanes + 1) * length
    regular = [row * pitch for row in range(blocks)]
    listed = [0] + [row * pitch for row in sorted(random.sample(range(1, 2 * blocks), blocks - 1))]
    lengths, element_displacements = format_array("int", [length] * blocks), format_array("int", listed)
    byte_displacements = format_array("MPI_Aint", [4 * displacement for displacement in listed])
    sizes = format_array("int", [blocks, pitch])
    distribution = (f"{format_array('int', ['MPI_DISTRIBUTE_NONE', 'MPI_DISTRIBUTE_BLOCK'])}, "
                    f"{format_array('int', ['MPI_DISTRIBUTE_DFLT_DARG'] * 2)}")

    def format_block_type(constructor):
        return (f"MPI_Datatype block;\nMPI_Type_contiguous({length}, MPI_INT, &block);\n"
                f"MPI_Type_{constructor}, &type);\nMPI_Type_free(&block);")

    displacements, creation, count = random.choice([
        (regular, f"MPI_Type_vector({blocks}, {length}, {pitch}, MPI_INT, &type);", 1),
        (regular, f"MPI_Type_create_hvector({blocks}, {length}, {4 * pitch}, MPI_INT, &type);", 1),
        (regular, format_block_type(f"vector({blocks}, 1, {lanes + 1}, block"), 1),
        (regular, format_block_type(f"create_resized(block, 0, {4 * pitch}"), blocks),
        (regular, f"MPI_Type_create_subarray(2, {sizes}, {format_array('int', [blocks, length])}, "
                  f"{format_array('int', [0, 0])}, MPI_ORDER_C, MPI_INT, &type);", 1),
        (regular, f"MPI_Type_create_subarray(1, {format_array('int', [pitch])}, {format_array('int', [length])}, "
                  f"{format_array('int', [0])}, MPI_ORDER_FORTRAN, MPI_INT, &type);", blocks),
        (regular, f"MPI_Type_create_darray({lanes + 1}, 0, 2, {sizes}, {distribution}, "
                  f"{format_array('int', [1, lanes + 1])}, MPI_ORDER_C, MPI_INT, &type);", 1),
        (listed, f"MPI_Type_indexed({blocks}, {lengths}, {element_displacements}, MPI_INT, &type);", 1),
        (listed, f"MPI_Type_create_indexed_block({blocks}, {length}, {element_displacements}, MPI_INT, &type);", 1),
        (listed, f"MPI_Type_create_hindexed({blocks}, {lengths}, {byte_displacements}, MPI_INT, &type);", 1),
        (listed, f"MPI_Type_create_struct({blocks}, {lengths}, {byte_displacements}, "
                 f"{format_array('MPI_Datatype', ['MPI_INT'] * blocks)}, &type);", 1),
    ])
    return Layout(displacements, length, lanes, f"MPI_Datatype type;\n{creation}\nMPI_Type_commit(&type);", count)
