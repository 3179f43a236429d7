// SPDX-License-Identifier: GPL-3.0-or-later
#include "core/io/io.h"
#include "tests/depth/writers.h"

#include <archive.h>
#include <archive_entry.h>
#include <tiff.h>

enum { N_SAMPLES = 8 };

// Whole numbers that 8 bits and half floats both hold.
static Grid *pattern(void) {
  Grid *grid = grid_new(37, 21);
  EACH_CELL(grid, x, y)
  AT(grid, x, y) = (float)(10 + 3 * x + 5 * y);
  return grid;
}

// The last is a JPEG, and so not exact.
static GBytes *sample_file(int number) {
  g_autoptr(Grid) grid = pattern();
  g_autoptr(FbPicture) bytes = stored_picture("R'G'B' u8", grid);
  g_autoptr(FbPicture) shorts = stored_picture("Y' u16", grid);
  g_autoptr(FbPicture) floats = stored_picture("RGB float", grid);
  switch (number) {
  case 0: return png_of(shorts);
  case 1: return tiff_of(shorts, true);
  case 2: return tiff_of(floats, false);
  case 3: return pfm_of(grid, false);
  case 4: return pfm_of(grid, true);
  case 5: return exr_of(grid, (ExrKind){{"B", "G", "R"}, -1, .half = true});
  case 6: return exr_of(grid, (ExrKind){{"B", "G", "R", "Z"}, 3});
  default: return jpeg_oriented(jpeg_of(bytes, 100), 1);
  }
}

static Grid *z_of_file(GBytes *file, FbSize size, FbMemo *memo) {
  g_autofree char *words = g_strconcat("depth-type=distance ", put_file(file), NULL);
  return z_of((Call){words, .size = size, .memo = memo});
}

static void test_values_are_exact(void) {
  g_autoptr(Grid) grid = pattern();
  for (int i = 0; i < N_SAMPLES; i++) {
    g_test_message("sample %d", i);
    g_autoptr(GBytes) file = sample_file(i);
    g_autoptr(Grid) z = z_of_file(file, grid->size, NULL);
    EACH_CELL(z, x, y)
    g_assert_cmpfloat(fabsf(AT(z, x, y) - AT(grid, x, y)), <=, i == N_SAMPLES - 1 ? 1 : 0);
  }
}

static void test_exr_channels(void) {
  static const ExrKind kinds[] = {
      {{"Layer.Combined.R", "Layer.Depth.Z", "Layer.Mist.Z", "Layer.Normal.Z"}, 1},
      {{"Layer.Combined.R", "Layer.Mist.Z", "Layer.Position.Z"}, 1},
      {{"A", "B", "G", "R"}, 3},
      {{"R", "depth.Z"}, 1, .half = true},
      {{"anything"}, 0, .border = 2},
  };
  g_autoptr(Grid) grid = pattern();
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    const int border = kinds[i].border;
    g_autoptr(GBytes) file = exr_of(grid, kinds[i]);
    g_autoptr(Grid) z = z_of_file(file, (FbSize){37 + 2 * border, 21 + 2 * border}, NULL);
    EACH_CELL(grid, x, y)
    g_assert_cmpfloat(AT(z, x + border, y + border), ==, AT(grid, x, y));
  }
  g_autoptr(GBytes) normals = exr_of(grid, (ExrKind){{"Normal.X", "Normal.Y", "Normal.Z"}, -1});
  assert_refused((Call){put_file(normals), .size = grid->size}, "no depth channel");
}

// Takes the file, which holds pattern(). `corners` are the stored ones that must show at the top
// left and the top right: 0 and 1 are those of the first row, 2 and 3 those of the last.
static void check_upright(GBytes *file, const char corners[2], bool negative) {
  static const int stored[] = {10, 118, 110, 218};
  g_autoptr(FbPicture) picture = through_file(file);
  const int width = picture->size.width;
  g_assert_cmpint(width, ==, abs(corners[0] - corners[1]) == 1 ? 37 : 21);
  for (int i = 0; i < 2; i++) {
    const int value = *fb_picture_at(picture, i * (width - 1), 0);
    g_assert_cmpint(abs((negative ? 255 - value : value) - stored[corners[i] - '0']), <=, 1);
  }
}

static void test_orientation(void) {
  static const char *const corners[] = {"01", "10", "32", "23", "02", "20", "31", "13"};
  g_autoptr(Grid) grid = pattern();
  g_autoptr(FbPicture) map = stored_picture("Y' u8", grid);
  for (int i = 0; i < 8; i++) {
    check_upright(jpeg_oriented(jpeg_of(map, 100), i + 1), corners[i], false);
    check_upright(tiff_oriented(tiff_of(map, false), i + 1, PHOTOMETRIC_MINISBLACK), corners[i],
                  false);
    check_upright(tiff_oriented(tiff_of(map, false), i + 1, PHOTOMETRIC_MINISWHITE), corners[i],
                  true);
  }
  check_upright(jpeg_oriented(jpeg_of(map, 100), 9), "01", false);
}

static void test_changed_file_is_read_again(void) {
  g_autoptr(FbMemo) memo = fb_memo_new();
  for (int value = 1; value <= 3; value++) {
    g_autoptr(Grid) grid = ROW((float)value);
    g_autoptr(GBytes) file = pfm_of(grid, false);
    g_autoptr(Grid) z = z_of_file(file, grid->size, memo);
    g_assert_cmpfloat(AT(z, 0, 0), ==, value);
  }
}

static void refuse_text(const char *text, const char *words) {
  g_autoptr(GBytes) file = g_bytes_new_static(text, strlen(text));
  assert_refused((Call){put_file(file), .size = {8, 8}}, words);
}

static void test_wrong_and_huge_files(void) {
  assert_refused((Call){"depth-file=/no/such/map.png", .size = {8, 8}}, "/no/such/map.png");
  assert_refused((Call){"depth-file=.", .size = {8, 8}}, "not a file");
  refuse_text("", "incomplete");
  refuse_text("GIF89a", "not PNG");
  refuse_text("Pf\n100000 100000\n-1\n", "too large");
  refuse_text("Pf\n99999999999 1\n-1\n", "too large");
  refuse_text("Pf\n-4 4\n-1\n", "damaged");
  refuse_text("Pf\nnan 4\n-1\n", "damaged");

  g_autoptr(GBytes) jpeg = sample_file(N_SAMPLES - 1);
  const size_t size = g_bytes_get_size(jpeg);
  uint8_t *data = g_memdup2(g_bytes_get_data(jpeg, NULL), size), *frame = data;
  while (frame[0] != 0xff || frame[1] != 0xc0)
    frame++;
  memset(frame + 5, 0xf0, 4); // height and width
  g_autoptr(GBytes) huge = g_bytes_new_take(data, size);
  assert_refused((Call){put_file(huge), .size = {8, 8}}, "too large");
}

static void test_truncated_files(void) {
  for (int i = 0; i < N_SAMPLES; i++) {
    g_autoptr(GBytes) file = sample_file(i);
    for (size_t tenths = 1; tenths < 9; tenths++) {
      g_test_message("sample %d, %zu tenths", i, tenths);
      g_autoptr(GBytes) start =
          g_bytes_new_from_bytes(file, 0, g_bytes_get_size(file) * tenths / 10);
      assert_refused((Call){put_file(start), .size = {8, 8}}, "incomplete");
    }
  }
}

static GBytes *bytes_of_text(const char *head, size_t head_length, size_t data_length) {
  GByteArray *bytes =
      g_byte_array_append(g_byte_array_new(), (const uint8_t *)head, (unsigned)head_length);
  for (size_t i = 0; i < data_length; i++)
    g_byte_array_append(bytes, &(uint8_t){(uint8_t)(130 + i % 3)}, 1);
  return g_byte_array_free_to_bytes(bytes);
}

#define WITH_DATA(head, count) bytes_of_text(head, sizeof(head) - 1, count)
#define NPY "\x93NUMPY\1\0\x3c\0{'descr': '>i2', 'fortran_order': True, 'shape': (3, 5, 8),}"

// An .npz of one array, which is stored without compression. Its checksum is right.
static GBytes *small_archive(void) {
  g_autoptr(GBytes) array = WITH_DATA(NPY, 240);
  struct archive *archive = archive_write_new();
  struct archive_entry *entry = archive_entry_new();
  char bytes[1024];
  size_t length = 0;
  archive_write_set_format_zip(archive);
  archive_write_zip_set_compression_store(archive);
  archive_write_set_bytes_in_last_block(archive, 1);
  archive_write_open_memory(archive, bytes, sizeof bytes, &length);
  archive_entry_set_pathname(entry, "depth.npy");
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_entry_set_size(entry, (la_int64_t)g_bytes_get_size(array));
  archive_write_header(archive, entry);
  archive_write_data(archive, g_bytes_get_data(array, NULL), g_bytes_get_size(array));
  archive_entry_free(entry);
  archive_write_free(archive);
  return g_bytes_new(bytes, length);
}

// The samples, then files in each format whose parser is our own. NULL past the last.
static GBytes *fuzzing_seed(int number) {
  switch (number - N_SAMPLES) {
  case 0: return WITH_DATA("P5\n# note\n9 7\n4095\n", 126);
  case 1: return WITH_DATA("P3 2 1 255 1 2 3 4 5 6 ", 0);
  case 2: return WITH_DATA(NPY, 240);
  case 3: return small_archive();
  case 4:
    return WITH_DATA("#?RADIANCE\nPRIMARIES= .7 .3 .2 .7 .1 .1 .3 .3\n\n+X 2 -Y 8\n"
                     "\2\2\0\x08\x88\1\x88\2\x84\3\4abcd\x88\x80"
                     "abc\x80\1\1\1\7",
                     0);
  default: return number < N_SAMPLES ? sample_file(number) : NULL;
  }
}

static bool reads(GBytes *bytes, FbReadPurpose purpose) {
  put_file(bytes);
  g_autoptr(GError) error = NULL;
  g_auto(FbPictureFile) file = {0};
  const bool good = fb_file_read(&file, scratch_path(), purpose, &error);
  g_assert_true(good ? !error && file.picture : g_utf8_validate(error->message, -1, NULL));
  return good;
}

// `-m thorough` makes 500 times as many files.
static void test_fuzzed_files(void) {
  for (int i = 0;; i++) {
    g_autoptr(GBytes) file = fuzzing_seed(i);
    if (!file)
      break;
    g_test_message("seed %d", i);
    g_assert_true(reads(file, FB_READ_DEPTH));
    const int size = (int)g_bytes_get_size(file);
    for (int round = 0; round < (g_test_thorough() ? 100000 : 200); round++) {
      uint8_t *data = g_memdup2(g_bytes_get_data(file, NULL), (size_t)size);
      // Headers are at either end, and ours are text.
      for (int n = g_test_rand_int_range(1, 4); n > 0; n--) {
        const int place = g_test_rand_int_range(0, round % 3 ? MIN(size, 400) : size);
        data[round % 3 == 2 ? size - 1 - place : place] =
            (uint8_t)(i >= N_SAMPLES && g_test_rand_bit() ? g_test_rand_int_range(' ', ':')
                                                          : g_test_rand_int());
      }
      g_autoptr(GBytes) damaged = g_bytes_new_take(data, (size_t)size);
      reads(damaged, round % 4 ? FB_READ_DEPTH : FB_READ_PICTURE);
    }
  }
}

int main(int argc, char **argv) {
  test_init(&argc, &argv);
  g_test_add_func("/files/values-are-exact", test_values_are_exact);
  g_test_add_func("/files/exr-channels", test_exr_channels);
  g_test_add_func("/files/orientation", test_orientation);
  g_test_add_func("/files/changed-file-is-read-again", test_changed_file_is_read_again);
  g_test_add_func("/files/wrong-and-huge", test_wrong_and_huge_files);
  g_test_add_func("/files/truncated", test_truncated_files);
  g_test_add_func("/files/fuzzed", test_fuzzed_files);
  return g_test_run();
}
