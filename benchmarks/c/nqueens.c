/* kernels/nqueens.rb in plain C. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Board {
  long size, placements;
  bool *columns, *rising, *falling;
} Board;

static long count_from(Board *board, long row);

static bool is_attacked(const Board *board, long row, long column) {
  return board->columns[column] || board->rising[row + column] || board->falling[row - column + board->size - 1];
}

static void mark(Board *board, long row, long column, bool taken) {
  board->columns[column] = board->rising[row + column] = board->falling[row - column + board->size - 1] = taken;
}

static long place(Board *board, long row, long column) {
  board->placements++;
  mark(board, row, column, true);
  long found = count_from(board, row + 1);
  mark(board, row, column, false);
  return found;
}

static long count_from(Board *board, long row) {
  if (row == board->size) return 1;
  long found = 0;
  for (long column = 0; column < board->size; column++) {
    if (!is_attacked(board, row, column)) found += place(board, row, column);
  }
  return found;
}

int main(void) {
  for (long size = 9; size <= 13; size++) {
    Board board = {size, 0, calloc(size, 1), calloc(2 * size - 1, 1), calloc(2 * size - 1, 1)};
    long found = size % 2 ? place(&board, 0, size / 2) : 0;
    for (long column = 0; column < size / 2; column++) found += 2 * place(&board, 0, column);
    printf("%ld queens: %ld solutions, %ld placements\n", size, found, board.placements);
    free(board.columns), free(board.rising), free(board.falling);
  }
}
