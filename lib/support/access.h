/* Who may read and write a file that takes another's place. */
#ifndef RD_SUPPORT_ACCESS_H
#define RD_SUPPORT_ACCESS_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

/* Creates `draft` for writing, or gives -1 and sets errno. If `replaced` exists, it must be
 * writable, and the draft gets its owner, group and mode as far as this process may give them. At
 * no time can anyone read the draft who cannot read that file. */
static inline int rd_create_in_place_of(const char *draft, const char *replaced) {
  struct stat old;
  bool exists = stat(replaced, &old) == 0;
  if (exists && access(replaced, W_OK) != 0)
    return -1;
  int file = open(draft, O_WRONLY | O_CREAT | O_EXCL, exists ? 0600 : 0666);
  if (file >= 0 && exists) {
    bool same_group =
        fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, (uid_t)-1, old.st_gid) == 0;
    /* This fails only where files have no modes. */
    (void)fchmod(file, old.st_mode & (same_group ? 0777 : 0707));
  }
  return file;
}

#endif
