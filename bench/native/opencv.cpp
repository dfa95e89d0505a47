// OpenCV, on one image of up to four channels.
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "entrants.hpp"

namespace poolpack::bench {
namespace {

/// A view of a batch of one channels-last image.
cv::Mat matrix_of(const Array& image) {
  const int integers = image.type == DataType::uint8 ? CV_8U : CV_16S;
  const int depth = image.type == DataType::float32 ? CV_32F : integers;
  const auto size = [&](size_t axis) { return static_cast<int>(image.shape[axis]); };
  return {size(1), size(2), CV_MAKETYPE(depth, size(3)), image.data};
}

}  // namespace

Attempts opencv_attempts(const Job& job, const Array& original) {
  const bool is_mean = job.op == "averagePool";
  if (!is_mean && job.op != "maxPool" && job.op != "minPool") return {};
  if (job.window.size() != 2 || job.window[0] != job.window[1] || job.dilations > 1) return {};
  if (job.shape[0] > 1 || job.shape[job.layout == Layout::nhwc ? 3 : 1] > 4) return {};

  const bool keeps_type = job.type == DataType::uint8 || job.type == DataType::int16;
  const Array input =
      (keeps_type ? original : original.as_float32()).in_layout(job.layout, Layout::nhwc);
  const Array output(input.type, pooled_shape(job, input.shape, Layout::nhwc));
  const cv::Mat source = matrix_of(input);
  const cv::Mat target = matrix_of(output);
  const int side = static_cast<int>(job.window[0]);
  const cv::Size window(side, side);

  cv::setNumThreads(0);
  // It also keeps the input alive, which the matrix only borrows.
  Attempt attempt{.run = nullptr, .outputs = [input, output, layout = job.layout] {
                    return Outputs{output.in_layout(Layout::nhwc, layout)};
                  }};
  if (is_mean && job.strides == side && target.size() * side == source.size()) {
    attempt.run = [=] { cv::resize(source, target, target.size(), 0, 0, cv::INTER_AREA); };
  } else if (job.strides > 1 || side != 2 * job.padding + 1) {
    return {};
  } else if (is_mean) {
    attempt.run = [=] { cv::blur(source, target, window); };
    attempt.margin = static_cast<size_t>(job.padding);  // It reflects the image there.
  } else {
    const auto shape = job.fields.has("footprint") ? cv::MORPH_ELLIPSE : cv::MORPH_RECT;
    const cv::Mat brush = cv::getStructuringElement(shape, window);
    const auto operation = job.op == "maxPool" ? cv::MORPH_DILATE : cv::MORPH_ERODE;
    attempt.run = [=] { cv::morphologyEx(source, target, operation, brush); };
  }
  return {attempt};
}

std::string describe_opencv() {
  return "OpenCV " + cv::getVersionString() +
         describe_vectors(cv::checkHardwareSupport(CV_CPU_AVX2),
                          cv::checkHardwareSupport(CV_CPU_AVX512_SKX));
}

}  // namespace poolpack::bench
