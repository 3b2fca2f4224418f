#include "report/model/item.h"

#include <stddef.h>

struct handle_item item_get_handle(const struct item* item)
{
  switch (item->type) {
    case ITEM_HANDLE:
      return item->handle;
    case ITEM_GROUP:
      return item->group.handle;
    case ITEM_SIZED:
      return item->sized.handle;
    case ITEM_TRANSFER:
      return (struct handle_item){item->transfer.request, nullptr};
    case ITEM_MISUSE:
      return (struct handle_item){item->misuse.address, nullptr};
    case ITEM_OVERRUN:
      return item->overrun.object;
    default:
      return (struct handle_item){0, nullptr};
  }
}

int64_t item_get_bytes(const struct item* item)
{
  if (item->type == ITEM_SIZED)
    return (int64_t)item->sized.bytes;
  if (item->type == ITEM_OVERRUN)
    return (int64_t)item->overrun.bytes;
  return item->type == ITEM_TRANSFER ? item->transfer.bytes : UNKNOWN_BYTES;
}
