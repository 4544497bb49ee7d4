/* Folds share a program, so each one's names end with what the hole FOLD holds at the time. */
#define FOLD_PASTE(name, tag) name##tag
#define FOLD_NAME(name, tag) FOLD_PASTE(name, tag)
#define Item FOLD_NAME(Item, FOLD)
#define Sum FOLD_NAME(Sum, FOLD)
#define neutral FOLD_NAME(neutral, FOLD)
#define combine FOLD_NAME(combine, FOLD)
#define lift FOLD_NAME(lift, FOLD)
#define finish FOLD_NAME(finish, FOLD)
#define FoldTotal FOLD_NAME(FoldTotal, FOLD)
#define empty_total FOLD_NAME(empty_total, FOLD)
#define add_to_total FOLD_NAME(add_to_total, FOLD)
#define value_of_total FOLD_NAME(value_of_total, FOLD)
#define fold_items FOLD_NAME(fold_items, FOLD)
