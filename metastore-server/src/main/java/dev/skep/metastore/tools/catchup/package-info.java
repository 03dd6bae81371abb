/** Works out, from two metastores' events, what a copy need not compare again. */
package dev.skep.metastore.tools.catchup;
