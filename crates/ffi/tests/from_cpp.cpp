// The header compiles as C++, and the shared library links.

#include "clawfin.h"
#include <memory>

int main() {
    ClawfinIndex *made = nullptr;
    clawfin_index_new(CLAWFIN_BACKEND_GRID, &made);
    std::unique_ptr<ClawfinIndex, decltype(&clawfin_index_free)> index(made, clawfin_index_free);
    clawfin_index_insert(index.get(), 7, clawfin_circle(0, 0, 1), CLAWFIN_DEFAULT_LAYER);
    size_t len = 0;
    return clawfin_index_len(index.get(), &len) == CLAWFIN_OK && len == 1 ? 0 : 1;
}
