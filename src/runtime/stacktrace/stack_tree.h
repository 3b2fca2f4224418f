/* The interned stacks form a tree. A root represents an intercepted function, and each other node adds the next outer
 * return address, as an object and an offset, so that all ranks share it. A stack_id is the index of the outermost
 * node. Each node holds the unwind rule that leads to the next return address, and its two most recently used
 * children, so a known stack is captured without the unwind tables and usually without a hash lookup. The rule of each
 * distinct address is derived once, and stored in a prototype: a node that is not linked into the tree. A child of a
 * root, a call site, also predicts its whole stack; see stack_prediction.h.
 *
 * This header is private to its directory. */
#ifndef SMPI_LEAKS_STACKTRACE_STACK_TREE_H
#define SMPI_LEAKS_STACKTRACE_STACK_TREE_H

#include "common/branch_hints.h"
#include "runtime/stacktrace/stack_types.h"

/* A return address in any rank's copy of an object. */
struct relative_address {
  uintptr_t offset;
  uint32_t object_index;
};

struct stack_node {
  struct relative_address address; /* in a root, `offset` is an index into `root_names` */
  struct unwind_rule rule;
  struct stack_node* recent_children[2]; /* the most recent first; initially node 0, which matches no address */
  struct stack_prediction* prediction;   /* only in a call site */
  stack_id id;
  stack_id parent; /* 0 in a root */
  uint16_t depth;  /* the number of application frames up to and including this one */
  uint8_t role;    /* an enum object_role */
  bool is_called_from_application;
  bool unwinds_simgrid;      /* SimGrid's frames do not end the stack; cleared at the first application frame */
  uint8_t remaining_frames;  /* below a shallow root: the user frames still to capture, plus 1; otherwise 0 */
  bool has_one_frame_stacks; /* in a root: its stacks end after the call site */
  bool has_user_code;        /* valid only if `depth` is at least `max_depth` */
};

struct root_names {
  const char* call_name;
  const char* call_symbol;
};

enum { NODES_PER_CHUNK = 1024 };

extern struct stack_tree {
  GPtrArray* chunks; /* arrays of NODES_PER_CHUNK nodes, so that nodes never move */
  stack_id node_count;
  uint32_t generation;        /* a view of another generation must be refreshed */
  uint32_t unload_generation; /* the generation that the last unload of a library started */
  uint32_t view_capacity;     /* the number of objects that a refreshed view holds */
  int max_depth;
  struct frame_classifier classifier;
  GArray* root_names;
  GHashTable* children;   /* a set of nodes, compared by parent and address */
  GHashTable* prototypes; /* a set of nodes, compared by address */

  /* Direct-mapped caches, indexed by the low bits of a return address, which are the same in every rank's copy. */

  /* `recent_children` covers only two call sites of a function. This cache saves 25% of the instructions of the
   * call-sites benchmark. */
  struct stack_node* call_site_cache[4096];
  /* It saves 30% of the instructions of the merge-sort benchmark. */
  const struct stack_node* prototype_cache[1024];
} stack_tree;

void stack_tree_init(int max_depth, struct frame_classifier classifier);
void stack_tree_destroy(void);

struct stack_node* stack_tree_add_root(struct root_names names);
struct root_names stack_tree_get_root_names(stack_id stack);

static inline struct stack_node* stack_tree_get_node(stack_id id)
{
  return (struct stack_node*)stack_tree.chunks->pdata[id / NODES_PER_CHUNK] + id % NODES_PER_CHUNK;
}

static inline struct stack_node* stack_tree_get_parent(const struct stack_node* node)
{
  return stack_tree_get_node(node->parent);
}

/* Extends `view` to all objects of the tree, so that a capture needs no bounds check, and clears stale addresses. */
void stack_tree_refresh_view(struct address_space_view* view);

/* Marks the load addresses in all views as stale. */
void stack_tree_invalidate_views(void);

/* Converts `pc` to `*address`, and adds its object to `view`. Returns false if `pc` lies in no object. */
bool stack_tree_resolve_address(struct address_space_view* view, uintptr_t pc, struct relative_address* address);

/* Whether `node` represents `pc`, given the load addresses `bases`. */
static inline bool stack_tree_is_node_at(const struct stack_node* node, const uintptr_t* bases, uintptr_t pc)
{
  return bases[node->address.object_index] + node->address.offset == pc;
}

static inline bool stack_tree_has_same_address(const struct stack_node* first, const struct stack_node* second)
{
  return first->address.object_index == second->address.object_index && first->address.offset == second->address.offset;
}

/* Returns nullptr if `parent` has no child at `address`. */
struct stack_node* stack_tree_find_child(const struct stack_node* parent, struct relative_address address);

/* Adds the child if it is missing. `registers` are used only if `address` has no prototype yet. */
struct stack_node* stack_tree_intern_child(const struct stack_node* parent, struct relative_address address,
                                           struct registers registers);

/* Returns nullptr if no rule has been derived for `address`. */
const struct stack_node* stack_tree_find_prototype(struct relative_address address);

/* Returns nullptr unless the child at `pc` is one of `parent->recent_children`. */
static inline struct stack_node* stack_tree_find_recent_child(const struct stack_node* parent, const uintptr_t* bases,
                                                              uintptr_t pc)
{
  if (LIKELY(stack_tree_is_node_at(parent->recent_children[0], bases, pc)))
    return parent->recent_children[0];
  return stack_tree_is_node_at(parent->recent_children[1], bases, pc) ? parent->recent_children[1] : nullptr;
}

struct return_site stack_tree_get_return_site(const struct stack_node* node);

#endif
