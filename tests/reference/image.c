// SPDX-License-Identifier: GPL-3.0-or-later
#include "tests/reference/reference.h"

#include "tests/support/support.h"

RefImage *ref_image_of(const FbPicture *picture) {
  const FbSize size = picture->size;
  RefImage *image = g_new(RefImage, 1);
  *image = (RefImage){size.width, size.height, picture->format->alpha,
                      g_new(RefPixel, (size_t)size.width * (size_t)size.height)};
  RefPixel *pixel = image->pixels;
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++) {
      float rgba[4];
      test_pixel(picture, x, y, rgba);
      *pixel++ = (RefPixel){rgba[0], rgba[1], rgba[2], rgba[3]};
    }
  return image;
}

void ref_image_free(RefImage *image) {
  g_free(image->pixels);
  g_free(image);
}

double ref_difference(RefPixel a, RefPixel b) {
  const double differences[] = {a.r * a.a - b.r * b.a, a.g * a.a - b.g * b.a, a.b * a.a - b.b * b.a,
                                a.a - b.a};
  double largest = 0;
  for (int i = 0; i < 4; i++)
    largest = isnan(differences[i]) ? INFINITY : fmax(largest, fabs(differences[i]));
  return largest;
}

double ref_srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double ref_linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}
