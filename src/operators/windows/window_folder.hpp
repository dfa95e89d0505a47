// One way to tile and fold for boxes and footprints alike.
#pragma once

#include <variant>

#include "operators/windows/footprint_folder.hpp"

namespace poolpack::detail {

class WindowTiling {
 public:
  WindowTiling(const Tiling& tiling) : tiling_(tiling) {}
  WindowTiling(const FootprintTiling& tiling) : tiling_(tiling) {}

  /// One of these two is null.
  [[nodiscard]] const Tiling* boxes() const { return std::get_if<Tiling>(&tiling_); }
  [[nodiscard]] const FootprintTiling* footprint() const {
    return std::get_if<FootprintTiling>(&tiling_);
  }

  [[nodiscard]] const Grid& tiles() const {
    return boxes() != nullptr ? boxes()->tiles : footprint()->tiles;
  }
  [[nodiscard]] Box largest_chunk() const {
    return boxes() != nullptr ? boxes()->largest_chunk() : footprint()->largest_chunk();
  }
  [[nodiscard]] bool is_chunked() const {
    return boxes() != nullptr ? boxes()->is_chunked() : footprint()->is_chunked();
  }
  /// Whether a tile's input is read at once, and its averages can leave the last pass divided.
  [[nodiscard]] bool has_whole_boxes() const { return boxes() != nullptr && !is_chunked(); }

 private:
  std::variant<Tiling, FootprintTiling> tiling_;
};

/// Its members are those of `Folder`.
class WindowFolder {
 public:
  /// It borrows the tiling. `type` is that of the terms.
  WindowFolder(const Call& call, Plan& plan, const WindowTiling& tiling, const Fold& fold,
               DataType type, Spacing spacing, Folder::Use use = Folder::Use::states) {
    if (tiling.boxes() != nullptr)
      folder_.emplace<Folder>(call, plan, *tiling.boxes(), fold, spacing, use);
    else
      folder_.emplace<FootprintFolder>(call, plan, *tiling.footprint(), fold, type);
  }

  /// Null for a footprint.
  [[nodiscard]] const Folder* boxes() const { return std::get_if<Folder>(&folder_); }

  void run(const Task& task, ReadTerms read, const Block& results) const {
    if (boxes() != nullptr) return boxes()->run(task, read, results);
    std::get_if<FootprintFolder>(&folder_)->run(task, read, results);
  }
  void total(const Task& task, ReadTerms read, const Block& totals, DataType type) const {
    if (boxes() != nullptr) return boxes()->total(task, read, totals, type);
    std::get_if<FootprintFolder>(&folder_)->total(task, read, totals, type);
  }

 private:
  std::variant<std::monostate, Folder, FootprintFolder> folder_;
};

}  // namespace poolpack::detail
