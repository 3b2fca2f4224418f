"""The named constants of the Fortran interfaces. The integers have the values of the module's mpi.h."""

import re
import subprocess

from tables import read_predefined_handles

HANDLE_TYPES = {
    "COMMUNICATOR": "MPI_Comm",
    "GROUP": "MPI_Group",
    "DATATYPE": "MPI_Datatype",
    "OP": "MPI_Op",
    "REQUEST": "MPI_Request",
    "WINDOW": "MPI_Win",
    "FILE": "MPI_File",
    "INFO": "MPI_Info",
    "ERRHANDLER": "MPI_Errhandler",
    "MATCHED_MESSAGE": "MPI_Message",
}
HANDLE_SYNONYMS = {
    "LONG_LONG_INT": "LONG_LONG",
    "C_COMPLEX": "C_FLOAT_COMPLEX",
    "REAL2": "DATATYPE_NULL",
    "COMPLEX4": "DATATYPE_NULL",
    **{f"LOGICAL{size}": f"UINT{8 * size}_T" for size in (1, 2, 4, 8)},
}

# The names of mpi.h, by the prefix that follows MPI_.
C_CONSTANTS = {
    "": """SUCCESS VERSION SUBVERSION ANY_SOURCE ANY_TAG PROC_NULL ROOT UNDEFINED BSEND_OVERHEAD KEYVAL_INVALID IDENT
        CONGRUENT SIMILAR UNEQUAL GRAPH CART DIST_GRAPH COMM_TYPE_SHARED TAG_UB IO HOST WTIME_IS_GLOBAL APPNUM
        UNIVERSE_SIZE LASTUSEDCODE STATUS_SIZE""",
    "ERR_": """ACCESS AMODE ARG ASSERT BAD_FILE BASE BUFFER COMM CONVERSION COUNT DIMS DISP DUP_DATAREP FILE FILE_EXISTS
        FILE_IN_USE GROUP INFO INFO_KEY INFO_NOKEY INFO_VALUE INTERN IN_STATUS IO KEYVAL LASTCODE LOCKTYPE NAME NOT_SAME
        NO_MEM NO_SPACE NO_SUCH_FILE OP OTHER PENDING PORT QUOTA RANK READ_ONLY REQUEST RMA_ATTACH RMA_CONFLICT
        RMA_FLAVOR RMA_RANGE RMA_SHARED RMA_SYNC ROOT SERVICE SIZE SPAWN TAG TOPOLOGY TRUNCATE TYPE UNKNOWN
        UNSUPPORTED_DATAREP UNSUPPORTED_OPERATION WIN""",
    "COMBINER_": """CONTIGUOUS DARRAY DUP F90_COMPLEX F90_INTEGER F90_REAL HINDEXED HINDEXED_BLOCK HINDEXED_INTEGER
        HVECTOR HVECTOR_INTEGER INDEXED INDEXED_BLOCK NAMED RESIZED STRUCT STRUCT_INTEGER SUBARRAY VECTOR""",
    "DISTRIBUTE_": "BLOCK CYCLIC DFLT_DARG NONE",
    "LOCK_": "EXCLUSIVE SHARED",
    "MAX_": "DATAREP_STRING ERROR_STRING INFO_KEY INFO_VAL LIBRARY_VERSION_STRING OBJECT_NAME PORT_NAME PROCESSOR_NAME",
    "MODE_": """APPEND CREATE DELETE_ON_CLOSE EXCL NOCHECK NOPRECEDE NOPUT NOSTORE NOSUCCEED RDONLY RDWR SEQUENTIAL
        UNIQUE_OPEN WRONLY""",
    "ORDER_": "C FORTRAN",
    "SEEK_": "CUR END SET",
    "THREAD_": "FUNNELED MULTIPLE SERIALIZED SINGLE",
    "TYPECLASS_": "COMPLEX INTEGER REAL",
    "WIN_": """BASE CREATE_FLAVOR DISP_UNIT FLAVOR_ALLOCATE FLAVOR_CREATE FLAVOR_DYNAMIC FLAVOR_SHARED MODEL SEPARATE
        SIZE UNIFIED""",
    "DISPLACEMENT_": "CURRENT",
}
FORTRAN_CONSTANTS = {
    "MPI_SOURCE": 1,
    "MPI_TAG": 2,
    "MPI_ERROR": 3,
    "MPI_INTEGER_KIND": 4,
    "MPI_ADDRESS_KIND": 8,
    "MPI_OFFSET_KIND": 8,
    "MPI_COUNT_KIND": 8,
}


def evaluate_integers(compiler: list[str]) -> dict[str, int]:
    """`compiler` is a C compiler with the include path of mpi.h. No program is run, so it may be a cross compiler."""
    names = [f"MPI_{prefix}{suffix}" for prefix, suffixes in C_CONSTANTS.items() for suffix in suffixes.split()]
    statements = "".join(f'__asm__("// {name} = %c0" : : "i"({name}));' for name in names)
    source = f"#include <mpi.h>\nvoid list_constants(void) {{ {statements} }}\n"
    command = [*compiler, "-S", "-o", "-", "-x", "c", "-"]
    assembly = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
    values = dict(re.findall(r"// (MPI_\w+) = (-?\d+)", assembly))
    return FORTRAN_CONSTANTS | {name: int(values[name]) for name in names}


def list_handles() -> list[tuple[str, str, int]]:
    """Return the mpi_f08 type, the name and the id of each named handle. See runtime/objects/fortran_ids.h."""
    handles = {name: (HANDLE_TYPES[kind], id) for id, (kind, name) in enumerate(read_predefined_handles())}
    handles |= {type.removeprefix("MPI_").upper() + "_NULL": (type, -1) for type in HANDLE_TYPES.values()}
    handles |= {"COMM_SELF": ("MPI_Comm", -2), "GROUP_EMPTY": ("MPI_Group", -2), "FILE_NULL": ("MPI_File", 0)}
    handles |= {synonym: handles[name] for synonym, name in HANDLE_SYNONYMS.items()}
    return [(type, "MPI_" + name, id) for name, (type, id) in handles.items()]
